import { expect, test } from 'vitest';
import { compactCommand } from '../../src/capture/slice/command';
import { foundNothing, looksFailed } from '../../src/capture/slice/failure';

test.each([
  ['npm test 2>&1 | tail -5', 'Tests: 2 failed, 9 passed'],
  ['cargo build | tail', '\u001b[31merror[E0308]\u001b[0m: mismatched types'],
  ['npx tsc | head', "a.ts(1,1): error TS2304: Cannot find name 'x'."],
  ['python a.py || true', 'Traceback (most recent call last):'],
  ['frob; echo done', 'bash: frob: command not found\ndone'],
  ['git diff --stat && npm test 2>&1 | tail', 'FAIL a.test.ts'],
  ['frob | more', "'frob' is not recognized as an internal or external command,"],
  ['ls *.x; echo done', 'zsh: no matches found: *.x\ndone'],
  ['git push 2>&1 | tail', ' ! [rejected]  main -> main (fetch first)'],
  ['curl localhost | jq .', 'curl: (7) Failed to connect'],
  ['make | cat', `${'ok\n'.repeat(50_000)}make: *** [all] Error 2`],
])('sees the failure that %j hides', (command, output) => expect(looksFailed(command, output)).toBe(true));

test.each([
  ['npm test | tail', 'Tests: 0 failed, 9 passed\nFound 0 errors'],
  ['grep -r Error src | head', 'TypeError: quoted in a file'],
  ['cd app && git log | head', 'fatal: a commit about errors'],
  ['npm test', 'Error: logged by a test that passes'],
])('sees no failure in %j', (command, output) => expect(looksFailed(command, output)).toBe(false));

test.each([
  ['go build', '# ex/app\n./main.go:3:14: declared and not used: x'],
  ['go build', 'main.go:2:8: package a/b is not in std (/usr/local/go/src/a/b)'],
  ['go build', 'go: go.mod file not found in current directory or any parent directory'],
  ['go run', 'stat nope.go: no such file or directory'],
  ['go vet', 'vet: .\\main.go:3:20: undefined: foo'],
  ['go test', 'FAIL\tex/app [build failed]'],
  ['cargo test', 'test parse::empty ... FAILED'],
  ['gcc', "a.c:(.text+0xa): undefined reference to `f'"],
  ['javac', 'A.java:1: error: incompatible types'],
  ['java', 'Exception in thread "main" java.lang.NullPointerException\n\tat A.main(A.java:3)'],
  ['pytest', 'E       assert 1 == 2'],
  ['pytest', 'ERROR tests/test_a.py'],
  ['pytest', '==== no tests ran in 0.01s ===='],
  ['jest', '  ● Test suite failed to run'],
  ['node --test', '# pass 3\n# fail 1'],
  ['mvn', '[INFO] BUILD FAILURE'],
  ['mvn', '[ERROR] /app/A.java:[3,9] cannot find symbol'],
  ['mvn', 'Tests run: 4, Failures: 1, Errors: 0, Skipped: 0'],
  ['gradle', '> Task :app:compileJava FAILED'],
  ['gradle', 'FAILURE: Build completed with problems.'],
  ['gradle', 'e: file:///app/A.kt:3:5 Unresolved reference: foo'],
  ['dotnet build', 'A.cs(3,9): error CS0103: The name does not exist'],
  ['dotnet test', 'Failed!  - Failed:     1, Passed:     3, Skipped:     0'],
])('sees that %s failed from %j', (tool, output) => expect(looksFailed(`${tool} 2>&1 | tail`, output)).toBe(true));

test.each([
  ['go build', 'go: downloading golang.org/x/text v0.14.0'],
  ['go test -v', '    a_test.go:12: connected\nok  \tex/app\t0.01s'],
  ['gcc', 'a.c:3:9: warning: unused variable\na.c:1:5: note: declared here\na.cc:9:4:   required from here'],
  ['mvn', '[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS'],
  ['dotnet test', '    0 Error(s)\nPassed!  - Failed:     0, Passed:     4'],
  ['node --test', '# pass 3\n# fail 0'],
])('sees that %s passed from %j', (tool, output) => expect(looksFailed(`${tool} 2>&1 | tail`, output)).toBe(false));

const NOISE = 'error: Database connection failed\n[Limiter] Task 2 failed: 84 |\n';

test.each([
  ['bun test 2>&1 | tail', `${NOISE} 12 pass\n 0 fail`],
  ['pytest | tail', 'Traceback (most recent call last):\nValueError: expected\n=== 9 passed in 0.1s ==='],
  ['go test ./... | tail', 'error: logged\nok  \tex/app\t0.01s'],
  [`git commit -m "$(cat <<'EOF'\nFix a | b; c\nEOF\n)"`, NOISE],
  ['git commit -m x 2>&1 | tail', `${NOISE}[main 133a5cb] x`],
  ["gh issue view 3 --json body --jq '.body' | head", 'Error: it crashes with exit code 1'],
  ['gh run view 7 --log-failed 2>&1 | tail', 'FAIL a.test.ts'],
  ['echo "== docs =="; git -C app --no-pager diff', '+Error: not found'],
  ['grep -rn halt docs; node check.js | tail', 'docs/a.md:3:halt with exit code 4\nfine'],
  ['cat ci.yml | head', 'test: npm test\nfile: a.js'],
])('sees no failure in %j, which only prints one', (command, output) =>
  expect(looksFailed(command, output)).toBe(false),
);

test.each([
  ['go vet ./... 2>&1 | head', 'vet.exe: cli\\a_test.go:4:19: undefined: x'],
  ['cat -A a.ts | head', 'cat: illegal option -- A'],
  ['cat a.ts | head', 'cat: a.ts: Datei oder Verzeichnis nicht gefunden'],
  ['grep -r x --include=*.go . | head', '(eval):1: no matches found: --include=*.go'],
  ['gh pr view 5 --json threads 2>&1 | head', 'Unknown JSON field: "threads"'],
  ['git log nope | head', "fatal: ambiguous argument 'nope': unknown revision"],
  ['npm test | tail; npm run lint | tail', ' 12 pass\n 0 fail\nerror: script "lint" exited with code 1'],
  ['npm run lint | tail; npm test | tail', 'Found 2 errors.\n 12 pass\n 0 fail'],
  ['git commit -m x && git push 2>&1 | tail', '[main 133a5cb] x\nfatal: no upstream branch'],
  ['wrap bun run lint', 'error: script "lint" exited with code 1\n[full output: a.log]'],
  ["bash -c 'make | tail'", 'make: *** [all] Error 2'],
])('sees that a part of %j failed', (command, output) => expect(looksFailed(command, output)).toBe(true));

test('takes a search that found nothing for no failure', () => {
  expect(foundNothing('cd app && grep -r x src', 'Exit code 1')).toBe(true);
  expect(foundNothing('cd app && grep -r x src', 'Exit code 1\nbash: cd: app: No such file or directory')).toBe(false);
  expect(foundNothing('npm test | grep ok', 'Exit code 1')).toBe(false);
});

test.each([
  ['cd app\n# build it\nmake \\\n  all', 'cd app; make    all'],
  ['for f in *; do\n  wc "$f"\ndone', 'for f in *; do wc "$f"; done'],
  ['echo "a\nb" &&\n ls', 'echo "a\nb" && ls'],
  [`cat > a <<'EOF'\n${'x'.repeat(900)}\nEOF\nnode a`, `cat > a <<'EOF'\n${'x'.repeat(199)}…\nEOF; node a`],
])('keeps %j a command that runs', (command, compact) => expect(compactCommand(command)).toBe(compact));

test.each([
  ['bun run lint | head -20', 'src/App.tsx format\n  × Formatter would have printed the following content:', true],
  ['npm test | grep "✗"', '\u001b[31m✗\u001b[0m creates the folder', true],
  ['bun test | grep -A 2 parser', '(fail) parser > reads a list [0.54ms]', true],
  ['tar xf a.tar 2>&1 | tail -1', 'tar: Exiting with failure status due to previous errors', true],
  ['npm test | tail', '× retried once\n12 passed', false],
  ['vale docs | tail', '✖ 0 errors, 5 warnings and 0 suggestions in 1 file.', false],
  ['gh pr status | head', '  × 1/8 checks failing', false],
  ['cd app; tool uninstall', '× module files (130 files)', false],
])('reads what is left of a report after %j', (command, output, failed) =>
  expect(looksFailed(command, output)).toBe(failed),
);
