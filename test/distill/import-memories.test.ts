import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { importMemories } from '../../src/distill/import-memories';
import { runQueue } from '../../src/distill/runner/run';
import { importPaths } from '../../src/ingest/import';
import { openNoteStore } from '../../src/notes/note-store';
import { trapSession } from '../capture/transcript-builder';
import { DISTILL_GOTCHAS, DISTILL_KNOWLEDGE_KO, fact, rawBox, SECRET } from '../ingest/samples';

async function memoryBox() {
  const box = await rawBox();
  const lessons = async () => (await openNoteStore(box.vaultFolder())).lessons;
  async function bring(...paths) {
    const { memories } = await importPaths(box.vaultFolder(), paths);
    return importMemories(await openNoteStore(box.vaultFolder()), memories);
  }
  const statuses = async () => Object.fromEntries((await lessons()).map(({ title, status }) => [title, status]));
  return { ...box, lessons, bring, statuses };
}

describe('claude-distill', () => {
  test('entries in both languages become notes in the digests, with no model call', async () => {
    const box = await memoryBox();
    const files = [box.write('in/gotchas.md', DISTILL_GOTCHAS), box.write('in/knowledge.md', DISTILL_KNOWLEDGE_KO)];
    expect((await box.cli(['import', ...files])).stdout).toContain('Added 3 notes');

    const sed = (await box.lessons()).find(({ kind }) => kind === 'gotcha');
    expect(sed).toMatchObject({
      category: 'build_deploy',
      created: '2026-05-02',
      status: 'active',
    });
    expect(sed.project).toBeUndefined();
    expect(sed.text).toMatch(/Symptom:.*invalid command[^]*Trap:.*BSD[^]*Cause:.*flag[^]*Workaround:.*empty suffix\.$/);
    expect(await box.statuses()).toMatchObject({
      '큐는 한 번에 하나씩 처리한다': 'active',
      '아마도 타임아웃 문제': 'unconfirmed',
    });
    expect(box.read('gotchas.md')).toContain('sed -i needs a suffix');
    expect([box.api.requests, box.list('raw')]).toEqual([[], []]);
  });

  test('importing again adds nothing, and does not bring back a deleted note', async () => {
    const box = await memoryBox();
    const file = box.write('in/knowledge.md', DISTILL_KNOWLEDGE_KO);
    const [first] = await box.bring(file);
    fs.rmSync(path.join(box.folder, first.path));
    expect(await box.bring(file)).toEqual([]);
    expect(await box.lessons()).toHaveLength(1);
  });

  test('an entry that was edited since supersedes its earlier note', async () => {
    const box = await memoryBox();
    await box.bring(box.write('in/gotchas.md', DISTILL_GOTCHAS));
    await box.bring(box.write('in/gotchas.md', DISTILL_GOTCHAS.replace('an empty suffix', 'the .bak suffix')));
    const active = (await box.lessons()).filter(({ status }) => status === 'active');
    expect(active.map(({ text }) => text)).toEqual([expect.stringContaining('.bak')]);
  });

  test("a repository's own file stays in that project, and a secret stays out", async () => {
    const box = await memoryBox();
    box.write('project/.git/config', '[remote "origin"]\n\turl = git@example.com:acme/shop.git\n');
    const [note] = await box.bring(box.write('project/.claude/gotchas.md', DISTILL_GOTCHAS.replace('BSD', SECRET)));
    expect(note.project).toContain('shop');
    expect(box.read(note.path)).not.toContain(SECRET);
  });
});

describe('recollect', () => {
  const facts = {
    'facts/fact/1.md': fact('f1', 'Timeout is 10 s', 'is_latest: false\nsuperseded_by: f2'),
    'facts/fact/2.md': fact('f2', 'Timeout is 20 s', 'is_latest: false\nsuperseded_by: f4\nsupersedes: [f1]'),
    'facts/fact/3.md': fact('f3', 'Retries are off', 'is_latest: false'),
    'facts/fact/4.md': fact('f4', 'Timeout is 30 s', 'is_latest: true\nsupersedes: [f2, f3]'),
    'facts/fact/5.md': fact('f5', 'Its successor is lost', 'is_latest: false'),
  };
  const active = async (box) => (await box.lessons()).filter(({ status }) => status !== 'superseded');

  test('only the latest of a chain is active, and the notes are linked both ways', async () => {
    const box = await memoryBox();
    for (const [name, text] of Object.entries(facts)) box.write(`in/${name}`, text);
    expect(await box.bring(path.join(box.root, 'in'))).toHaveLength(5);
    expect(await active(box)).toMatchObject([{ title: 'Timeout is 30 s', status: 'active' }]);
    expect(box.read('notes/Timeout is 10 s.md')).toMatch(/superseded_by:.*Timeout is 20 s/);
    expect(box.read('notes/Timeout is 30 s.md')).toMatch(/supersedes:\n.*Timeout is 20 s.*\n.*Retries are off/);
  });

  test('a later import supersedes what an earlier one brought', async () => {
    const box = await memoryBox();
    await box.bring(box.write('in/2.md', fact('f2', 'Timeout is 20 s')));
    await box.bring(box.write('in/2.md', facts['facts/fact/2.md']), box.write('in/4.md', facts['facts/fact/4.md']));
    expect(await box.statuses()).toEqual({ 'Timeout is 20 s': 'superseded', 'Timeout is 30 s': 'active' });
  });

  test('dropped into raw/, they are taken once, left as they are, and cost nothing', async () => {
    const box = await memoryBox();
    for (const [name, text] of Object.entries(facts)) box.drop(name, text);
    await runQueue(box.vaultFolder(), { explicit: true });
    expect(await active(box)).toMatchObject([{ sources: ['raw/facts/fact/4'] }]);
    expect(box.read('knowledge.md')).toContain('Timeout is 30 s');
    expect(box.read('raw/facts/fact/4.md')).toBe(facts['facts/fact/4.md']);
    expect([box.api.requests, (await box.scan()).memories]).toEqual([[], []]);
  });

  test("a project's fact is not global", async () => {
    const box = await memoryBox();
    const [note] = await box.bring(box.write('in/1.md', fact('f1', 'Port is 81', 'is_latest: true\nproject: shop')));
    expect(note.project).toBe('shop');
  });
});

describe("Claude Code's auto memory", () => {
  const FILE =
    '---\nname: no_mocks\ndescription: Tests use a real database\nmetadata:\n  type: feedback\n---\nDo not mock it.\n';
  const INDEX = '# Memory\n\n- [No mocks](no_mocks.md) — real database\n\n## Build\n- Run make first\n';

  function memoryOf(box, ...folders) {
    const [transcript] = folders.map((cwd) => trapSession({ cwd }).write(box));
    const memory = path.join(path.dirname(transcript), 'memory');
    box.write(path.join(memory, 'no_mocks.md'), FILE);
    box.write(path.join(memory, 'MEMORY.md'), INDEX);
    return memory;
  }

  test('belongs to the project of the sessions beside it, and the index adds only its own text', async () => {
    const box = await memoryBox();
    expect(await box.bring(memoryOf(box, '/work/shop'))).toMatchObject([
      { title: 'Build', text: '- Run make first', status: 'active', project: expect.stringMatching(/^shop /) },
      {
        title: 'Tests use a real database',
        kind: 'feedback',
        status: 'active',
        project: expect.stringMatching(/^shop /),
      },
    ]);
  });

  test('waits for review when two projects share its folder', async () => {
    const box = await memoryBox();
    const notes = await box.bring(memoryOf(box, '/외주/app', '/개인/app'));
    expect(notes.map(({ status }) => status)).toEqual(['review', 'review']);
  });
});
