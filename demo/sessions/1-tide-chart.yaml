folder: /home/demo/tidepool
daysAgo: 20
turns:
  - user: Add a cache for the tide predictions so that the chart page stops calling the upstream API on every load.
  - assistant: I'll keep the predictions in SQLite. First the driver.
  - run: npm install better-sqlite3
    fails: |
      npm error code EUNSUPPORTEDPROTOCOL
      npm error Unsupported URL Type "workspace:": workspace:*
  - user: This is a pnpm workspace. Always use pnpm here, npm leaves a second lockfile that breaks the release job.
  - run: pnpm --filter server add better-sqlite3
  - edit: server/src/predictions.ts
    from: 'return fetchPredictions(station, day);'
    to: 'return cache.get(station, day) ?? cache.put(station, day, await fetchPredictions(station, day));'
  - run: pnpm --filter server test
    fails: |
      FAIL src/predictions.test.ts
      Error: Could not locate the bindings file. Tried:
       → node_modules/better-sqlite3/build/Release/better_sqlite3.node
  - assistant: The Node version is probably too new for the prebuilt binary. Let me check.
  - run: node --version
    gives: v22.12.0
  - assistant: >
      I was wrong, Node 22 has a prebuilt binary. The real cause is that pnpm 10 does not run the install scripts of
      dependencies unless they are listed in onlyBuiltDependencies, so the binary was never fetched.
  - edit: pnpm-workspace.yaml
    from: 'packages: [server, web]'
    to: "packages: [server, web]\nonlyBuiltDependencies: [better-sqlite3]"
  - run: pnpm rebuild better-sqlite3 && pnpm --filter server test
    gives: Tests 14 passed (14)
  - assistant: The cache is in and the tests pass. Shall I put it on staging?
  - user: >
      Yes. For next time, staging is deployed by running make deploy-staging from your own checkout. Merging to main
      deploys nothing.
  - run: make deploy-staging
    gives: Deployed 4f1c2ab to staging
  - assistant: It is on staging.
