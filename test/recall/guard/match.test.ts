import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { matchesAvoid } from '../../../src/recall/guard/match';
import { invocations, simpleCommands } from '../../../src/recall/guard/shell-words';

describe('a guard for `zorp build`', () => {
  it.each([
    'zorp build',
    'zorp  "build" --fast',
    'cd web && CI=1 zorp build | tail -5',
    'echo start\nzorp build',
    'for d in a b; do (cd $d; zorp build); done',
    'echo "took $(zorp build)"',
    'sudo env CI=1 timeout 30s zorp build',
    `bash -lc 'zorp build'`,
    'zorp \\\n  build',
    'zorp.cmd build',
    'cmd //c zorp build',
    'cmd.exe /d /c "cd web && zorp build"',
    'powershell -NoProfile -Command "Set-Location web; Zorp build"',
    'pwsh -c zorp build',
    'powershell -ExecutionPolicy Bypass "zorp build"',
    'cmd /s/c "call zorp.cmd build"',
    'cmd /c"@zorp build"',
    `cmd /c "echo it's late & zorp build"`,
  ])('stops %j', (command) => expect(matchesAvoid(command, 'zorp build')).toBe(true));

  it.each([
    'zorp builder',
    'zorp test build',
    'myzorp build',
    './tools/zorp build',
    'echo zorp build',
    'git commit -m "x; zorp build"',
    "cat <<'EOF'\nzorp build\nEOF",
    'git commit -m "$(cat <<\'EOF\'\nzorp build is gone\nEOF\n)"',
    'ls # && zorp build',
    'command -v zorp build',
    'powershell -File run.ps1 "zorp build"',
  ])('lets %j through', (command) => expect(matchesAvoid(command, 'zorp build')).toBe(false));

  it.each([
    ['Zorp.exe BUILD', true],
    ['cd C:\\work\\; zorp build 2>&1', true],
    ['if (Test-Path x) { zorp build }', true],
    ['cmd /c zorp.cmd build', true],
    ["powershell.exe -command 'zorp build'", true],
    ['cmd /c echo zorp build', false],
    ['$out = & zorp build', true],
    ['zorp `\r\n build', true],
    ['Write-Host "a `"; zorp build"', false],
    ["Set-Content x @'\nzorp build\n'@", false],
    ['$names = @("a", "b"); zorp build', true],
    ['# not now (zorp build)\nls', false],
    ['<# zorp build #> ls', false],
  ])('judges PowerShell %j as %s', (command, stopped) => {
    expect(matchesAvoid(command, 'zorp build', 'powershell')).toBe(stopped);
  });
});

it('tells short options apart by their case in PowerShell, and nothing else', () => {
  expect(matchesAvoid('git branch -d old', 'git branch -D', 'powershell')).toBe(false);
  expect(matchesAvoid('Git branch -D old', 'git branch -D', 'powershell')).toBe(true);
  expect(matchesAvoid('remove-item -recurse out', 'Remove-Item -Recurse', 'powershell')).toBe(true);
});

it('keeps the case of PowerShell, and reads Set-Location as cd', () => {
  expect(simpleCommands('Set-Location -Path Web; Invoke-Build -Task All', 'powershell')).toEqual([
    ['cd', 'Web'],
    ['Invoke-Build', '-Task', 'All'],
  ]);
});

it.each([
  ['cd a && cd ../b && zorp', ['a', '../b']],
  ['(cd a && make); zorp', []],
  ['bash -c "cd a"; echo $(cd b); zorp', []],
  ['cd a; cmd /c "cd /d b && zorp"', ['a', 'b']],
  ['pwsh -c "cd..; Set-Location -ErrorAction Stop a; sl -Path:b; zorp"', ['..', 'a', 'b']],
  ['cd "$DIR" && zorp', ['-']],
])('follows the folder through %j', (command, after) => expect(invocations(command).at(-1).after).toEqual(after));

it('needs the variables that the prefix names', () => {
  expect(matchesAvoid('make all', 'DEBUG=1 make')).toBe(false);
  expect(matchesAvoid('env DEBUG=1 make all', 'DEBUG=1 make')).toBe(true);
});

it('stops nothing for an empty prefix or a regular expression', () => {
  expect(['', ' ', '.*', '# note'].filter((avoid) => matchesAvoid('make all', avoid))).toEqual([]);
});

it('gives back any words that were quoted, and survives any text', () => {
  const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
  const property = fc.property(fc.array(fc.string()), fc.string({ unit: 'grapheme' }), (words, noise) => {
    expect(simpleCommands(['run', ...words.map(quote)].join(' '))).toEqual([['run', ...words]]);
    expect(simpleCommands(noise, 'powershell')).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 7 });
});

it.each(['$(', '"', '{ ', 'a|', "@'\n", 'a '])('survives ten megabytes of %j', (piece) => {
  const line = piece.repeat(10_000_000 / piece.length);
  expect([matchesAvoid(line, 'zorp'), matchesAvoid(line, 'zorp', 'powershell')]).toEqual([false, false]);
});
