import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { queueStatus } from '../../src/distill/queue/status';
import { runQueue } from '../../src/distill/runner/run';
import { loadSource } from '../../src/ingest/scan';
import { parseMarkdown } from '../../src/vault/frontmatter';
import { trapSession } from '../capture/transcript-builder';
import { answerTraps } from '../distill/queue-support';
import { filesUnder } from '../support/sandbox';
import { requestText } from '../support/scripted-api';
import { chatGpt, codexMessage, FREE_FORM, rawBox, rollout, SAVED, SECRET, STANDARD } from './samples';

const MINUTE = 60_000;

async function distilling() {
  const box = await rawBox({ config: { triage: false } });
  box.api.answer = answerTraps;
  /** What an explicit run sends. */
  async function distill() {
    await runQueue(box.vaultFolder(), { explicit: true, force: true });
    return box.api.requests
      .splice(0)
      .map(({ body }) => requestText(body))
      .join('\n');
  }
  return { ...box, distill };
}

describe('completing Markdown', () => {
  async function completed(text, name = 'note.md') {
    const box = await rawBox();
    box.drop(name, text);
    const [before] = (await box.scan()).sources;
    expect(box.read(`raw/${name}`)).toBe(text);
    await box.scan({ complete: true });
    expect(await box.scan({ explicit: false })).toMatchObject({ waiting: [], sources: [{ hash: before.hash }] });
    expect((await box.sources())[0].hash).toBe(before.hash);
    return box.read(`raw/${name}`);
  }

  test('the standard form is left as it is', async () => {
    expect(await completed(STANDARD, '001-cache.md')).toBe(STANDARD);
  });

  test('a saved conversation gets the first 50 characters of the first message, and nothing else changes', async () => {
    const long = SAVED.replace('봐줘', `봐줘 ${'아주 '.repeat(30)}`);
    const text = await completed(long);
    const { title, status } = parseMarkdown(text).properties;
    expect([title, status]).toEqual([`빌드가 왜 실패하는지 봐줘${' 아주'.repeat(12)}`, 'reviewing']);
    expect(text.replace(/^(title|status|source):.*\n/gm, '')).toBe(long);
  });

  test('a free-form note gets its title from the H1 and a topic from its words', async () => {
    const { properties, body } = parseMarkdown(await completed(FREE_FORM));
    expect(properties).toEqual({
      title: 'Sharding the orders table',
      status: 'reviewing',
      source: 'document',
      topic: 'sharding',
    });
    expect(body).toBe(FREE_FORM);
  });

  test('a note without properties keeps its byte order mark and line ends', async () => {
    const text = await completed('\ufeff# Plan\r\n\r\nText.\r\n');
    expect(text).toMatch(/^\ufeff---\r\n(?:\w+: \w+\r\n)+---\r\n# Plan\r\n\r\nText\.\r\n$/);
  });

  test('a note keeps its date and its permissions', async () => {
    const box = await rawBox();
    box.drop('note.md', FREE_FORM);
    const file = `${box.folder}/raw/note.md`;
    fs.chmodSync(file, 0o600);
    fs.utimesSync(file, new Date('2025-03-01'), new Date('2025-03-01'));
    const { mode } = fs.statSync(file);
    const [entry] = (await box.scan({ complete: true })).sources;
    expect((await loadSource(box.vaultFolder(), entry)).date).toBe('2025-03-01T00:00:00.000Z');
    expect(fs.statSync(file).mode).toBe(mode);
  });

  test("the user's status, comments, spelling and line ends stay byte for byte", async () => {
    const own =
      '\ufeff---\r\nStatus: draft  # mine\r\nnote: Fix: later\r\ntags:\r\n- a\r\nid: 007\r\n---\r\n# Plan\r\n\r\nText.\r\n';
    expect((await completed(own)).replace(/^(title|source|topic):.*\r\n/gm, '')).toBe(own);
  });
});

test('a property names the project, else a folder that is no date', async () => {
  const box = await rawBox();
  box.drop('2026-04-10/a.md', 'First.');
  box.drop('shop/b.md', '---\nproject: "[[Casebook/projects/blog]]"\n---\nSecond.');
  box.drop(`${'외주'.normalize('NFD')}/deep/c.md`, 'Third.');
  expect((await box.sources()).map(({ project }) => project)).toEqual([undefined, 'blog', '외주']);
});

test.each(['subagents/design.md', 'memory.md', 'Knowledge graph.md'])('%s is an ordinary document', async (name) => {
  const box = await rawBox();
  box.drop(name, '## Plan\n\n**Context**: a graph.');
  expect(await box.scan()).toMatchObject({ sources: [{ path: `raw/${name}` }], memories: [] });
});

test("one bold label does not make a knowledge.md another tool's memory", async () => {
  const box = await rawBox();
  box.drop('knowledge.md', '## Setup\n\n**Context**: the shop runs on two hosts.');
  expect(await box.scan()).toMatchObject({ sources: [{}], memories: [] });
});

describe('waiting', () => {
  test('a file that has just arrived waits, unless the user asks', async () => {
    const box = await rawBox();
    box.drop('new.md', FREE_FORM, 0);
    const unasked = await box.scan({ explicit: false });
    expect(unasked).toMatchObject({ sources: [], waiting: ['raw/new.md'], readyInMs: expect.any(Number) });
    expect((await box.scan()).sources).toHaveLength(1);
  });

  test('a file that is still growing waits even then', async () => {
    const box = await rawBox();
    const file = box.drop('growing.md', FREE_FORM, 0);
    const copying = setInterval(() => fs.appendFileSync(file, 'more '), 20);
    onTestFinished(() => clearInterval(copying));
    expect(await box.scan({ complete: true })).toMatchObject({ sources: [], waiting: ['raw/growing.md'] });
  });

  test('a note that is being typed there waits as long as an edited one', async () => {
    const box = await rawBox();
    box.drop('typed.md', FREE_FORM, -MINUTE);
    expect((await box.scan({ explicit: false })).readyInMs).toBeGreaterThan(20 * MINUTE);
  });

  test('an edited file is read again once it has gone quiet', async () => {
    const box = await rawBox();
    box.drop('note.md', FREE_FORM);
    const [first] = (await box.scan()).sources;
    box.drop('note.md', `${FREE_FORM}\nMore.`, 5 * MINUTE);
    expect((await box.scan({ explicit: false })).waiting).toEqual(['raw/note.md']);
    await expect(loadSource(box.vaultFolder(), first)).rejects.toThrow('has changed');
    box.drop('note.md', `${FREE_FORM}\nMore.`, 31 * MINUTE);
    expect((await box.scan({ explicit: false })).sources[0].hash).not.toBe(first.hash);
  });
});

test('only a new or changed file is read, and a damaged cache costs one rereading', async () => {
  const box = await rawBox();
  box.drop('old.md', FREE_FORM);
  await box.scan();
  const added = box.drop('new.md', STANDARD);
  const reads = vi.spyOn(fs, 'readFileSync');
  onTestFinished(() => reads.mockRestore());
  await box.scan();
  expect(reads.mock.calls.map(([file]) => file).filter((file) => String(file).endsWith('.md'))).toEqual([added]);
  box.write(`${box.machine().home}/raw.jsonl`, '{"vers');
  expect((await box.scan()).sources).toHaveLength(2);
});

test('a conversation from an excluded project is not a source', async () => {
  const box = await rawBox({ config: { exclude: ['/work/shop'] } });
  box.drop('rollout.jsonl', rollout([codexMessage('user', 'Hi')]));
  expect((await box.scan()).sources).toEqual([]);
});

describe('distilling what was dropped', { timeout: 30_000 }, () => {
  test('the command takes a file right after the drop', async () => {
    const box = await distilling();
    box.drop('note.md', FREE_FORM, 0);
    await box.cli(['distill']);
    expect(requestText(box.api.requests[0].body)).toContain('one shard hot');
  });

  test('a file that an earlier release read differently is not paid for again, unless it was edited', async () => {
    const box = await distilling();
    box.drop('kept.md', FREE_FORM);
    box.drop('edited.md', STANDARD);
    await box.distill();
    const cache = path.join(box.machine().home, 'raw.jsonl');
    const hashes = new RegExp((await box.scan()).sources.map(({ hash }) => hash).join('|'), 'g');
    const asBefore = (text) => text.replace(hashes, 'former-$&').replace(/"build":"\w+",/, '');
    for (const file of [cache, ...box.list('records').map((name) => path.join(box.folder, name))]) {
      if (file.includes('passages')) fs.rmSync(file);
      else fs.writeFileSync(file, asBefore(fs.readFileSync(file, 'utf8')));
    }
    box.drop('edited.md', `${STANDARD}\nThe lookup table lives on shard zero.\n`);

    const sent = await box.distill();
    expect(sent).toContain('shard zero');
    expect(sent).not.toContain('one shard hot');
    fs.rmSync(cache);
    expect(await box.distill()).toBe('');
  });

  test('only the changed passages of an edited file are sent', async () => {
    const box = await distilling();
    box.drop('note.md', FREE_FORM);
    await box.distill();
    box.drop('note.md', `${box.read('raw/note.md')}\nThe lookup table lives on shard zero.\n`);
    const sent = await box.distill();
    expect(sent).toContain('shard zero');
    expect(sent).not.toContain('one shard hot');
  });

  test('a newer export under another name sends only its new turns', async () => {
    const box = await distilling();
    const same = chatGpt('b', ['Unchanged question', 'Unchanged answer']);
    box.drop('conversations.json', [chatGpt('a', ['Old question', 'Old answer']), same]);
    await box.distill();
    box.drop('conversations (1).json', [chatGpt('a', ['Old question', 'Old answer', 'New question']), same]);
    expect((await box.distill()).match(/(Old|New|Unchanged) (question|answer)/g)).toEqual(['New question']);
  });

  test('a secret or private text is never sent or copied, and the user is told about the secret', async () => {
    const box = await distilling();
    const said = `Use ${SECRET} here. <private>my salary</private>`;
    box.drop('note.md', `# Token ${SECRET}\n\n${said}`);
    box.drop('c.json', [chatGpt('a', [said, 'Noted.'])]);
    box.drop('t.jsonl', trapSession().user(said).text());
    const sent = await box.distill();
    expect(sent).toContain('Use [REDACTED] here.');
    const dropped = ['raw/c.json', 'raw/note.md', 'raw/t.jsonl'];
    expect((await queueStatus(box.vaultFolder())).secrets).toEqual(dropped);
    const others = filesUnder(box.home).filter(
      (file) => !dropped.some((name) => file.replaceAll('\\', '/').endsWith(name)),
    );
    for (const text of [sent, ...others.map((file) => fs.readFileSync(file, 'utf8'))]) {
      expect(text).not.toMatch(new RegExp(`${SECRET}|my salary`));
    }
  });

  test('a transcript is sliced once, and costs nothing if its session was captured', async () => {
    const box = await distilling();
    const session = trapSession();
    box.drop('a.jsonl', session.text());
    expect((await runQueue(box.vaultFolder(), { dryRun: true })).planned).toHaveLength(1);
    expect(box.list('raw')).toEqual(['raw/a.jsonl']);
    expect(await box.distill()).toContain('__dirname is not defined');
    box.drop('fork.jsonl', session.fork().text());
    expect(await box.distill()).toBe('');
    expect(box.list('raw')).toHaveLength(3);
  });

  test('a large export waits for a go-ahead, with an estimate', async () => {
    const box = await distilling();
    box.drop(
      'conversations.json',
      Array.from({ length: 40 }, (_, at) => chatGpt(`c${at}`, [`Question ${at}`, 'Answer'])),
    );
    await runQueue(box.vaultFolder(), { apiKey: box.env.ANTHROPIC_API_KEY });
    expect(box.api.requests).toEqual([]);
    expect(JSON.stringify(await queueStatus(box.vaultFolder()))).toMatch(/go-ahead/);
  });
});
