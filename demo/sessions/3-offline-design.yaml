folder: /home/demo/tidepool
daysAgo: 12
turns:
  - user: No code today. I want to think through offline use, since people open this on beaches with no signal.
  - assistant: >
      There are two ways. A service worker could keep the last few weeks of predictions, or the browser could compute
      them from each station's harmonic constants, which would work for any date. Computing is smaller and never expires.
  - user: >
      We tried computing last year, and it came out up to twelve minutes off the official tables. The harbour offices
      that link to us require our times to match theirs to the minute. So we only ever show the official predictions
      and never compute our own, however tempting it is.
  - assistant: >
      Then the service worker keeps the official ones. With more stations cached on the server, would you move from
      SQLite to Postgres?
  - user: >
      No. We stay on SQLite on purpose, because the whole database is a cache that can be fetched again in ten minutes
      and nobody here wants to run a database server. Revisit it only if we start storing accounts.
  - assistant: >
      Understood. In summary: 🌊 official predictions only, 📦 a service worker for four weeks of them, 🗄️ SQLite stays.
  - user: >
      Right. One more thing, and this goes for every project of mine: never use emoji in summaries, commit messages or
      pull requests. They turn into boxes in the terminal where I read them.
  - assistant: Plain text from now on.
