import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { appendLine, readJsonLines, writeAtomically } from '../../src/machine/files';
import { scratch } from '../support/scratch';

const failure = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

afterEach(() => void vi.restoreAllMocks());

it('replaces a file that another program holds open for a moment, as on Windows', async () => {
  const file = (await scratch()).write('project/note.md', 'old');
  vi.spyOn(fs, 'renameSync').mockImplementationOnce(failure('EPERM')).mockImplementationOnce(failure('EBUSY'));
  writeAtomically(file, 'new');
  expect(fs.readFileSync(file, 'utf8')).toBe('new');
});

it('names a file that stays in use, and keeps its content', async () => {
  const file = (await scratch()).write('project/note.md', 'old');
  vi.spyOn(fs, 'renameSync').mockImplementation(failure('EPERM'));
  expect(() => writeAtomically(file, 'new')).toThrow(`${file} is open in another program`);
  expect(fs.readFileSync(file, 'utf8')).toBe('old');
  expect(fs.readdirSync(path.dirname(file))).toEqual(['note.md']);
});

it('keeps the old content and leaves no draft when a write fails', async () => {
  const file = (await scratch()).write('project/note.md', 'old');
  vi.spyOn(fs, 'renameSync').mockImplementation(failure('ENOSPC'));
  expect(() => writeAtomically(file, 'new')).toThrow('ENOSPC');
  expect(fs.readFileSync(file, 'utf8')).toBe('old');
  expect(fs.readdirSync(path.dirname(file))).toEqual(['note.md']);
});

it('reads the lines on both sides of one that a crash tore', async () => {
  const file = (await scratch()).write('log.jsonl', '{"n":1}\n{"n":');
  appendLine(file, '{"n":3}');
  expect(readJsonLines(file)).toEqual([{ n: 1 }, { n: 3 }]);
});
