import { expect, test } from 'vitest';
import { readMarkdown } from '../../../src/ingest/formats/markdown';
import { memoriesIn } from '../../../src/ingest/memories/read-memories';
import { parseDocument } from '../../../src/vault/frontmatter';

const read = (text) => readMarkdown(parseDocument(text), 'File');
const nexus = (time, body) =>
  read(
    `---\nnexus: nexus-ai-chat-importer\nprovider: chatgpt\nconversation_id: c1\ncreate_time: ${time}\n---\n\n# Title: Merging\n\n${body}`,
  );

test.each([
  '>[!nexus_user] **User** - 03/04/2026 at 9:00 AM\n> Never squash.\n> > quoted\n>>[!nexus_attachment] **a.txt** (text/plain)\n>> Always squash.\n<!-- UID: a -->\n>[!nexus_agent] **Assistant** - 03/04/2026 at 9:01 AM\n> Understood.\n<!-- UID: b -->\n\n---\n',
  '### User, on 03/04/2026 at 9:00 AM;\n> Never squash.\n> > quoted\n<!-- UID: a -->\n\n#### ChatGPT, on 03/04/2026 at 9:01 AM;\n>> Understood.\n',
])('a Nexus note is a conversation, without its attachments', (body) => {
  expect(nexus('03/04/2026 at 9:00 AM', body)).toMatchObject({
    source: 'chatgpt',
    id: 'c1',
    title: 'Merging',
    date: new Date(2026, 2, 4, 9).toISOString(),
    turns: [
      { speaker: 'user', text: 'Never squash.\n> quoted' },
      { speaker: 'assistant', text: 'Understood.' },
    ],
  });
});

test("a Nexus artifact is the assistant's work", () => {
  expect(nexus('2026-03-14T09:00:00.000Z', 'A plan.').turns.map(({ speaker }) => speaker)).toEqual(['assistant']);
});

test.each(['---\n**ACME**\nOn call: 555 0100\n---\nText.\n', '---\nNote: never closed\n\nText.\n'])(
  'a document whose top is not properties is read whole',
  (text) => expect(read(text).turns).toEqual([{ speaker: 'document', text }]),
);

test('a clipped page with broken properties is still a page, of its project', () => {
  const text = '---\ntitle: [x\nsource: https://example.com/a\nproject: shop\n---\nText.';
  expect(read(text)).toMatchObject({ source: 'page', project: 'shop' });
});

test('a memory whose properties the client wiped is named by its first sentence', () => {
  const file = parseDocument('---\nname: ""\nmetadata: \n  node_type: memory\n---\n\nNever drain by hand. It locks.\n');
  expect(memoriesIn(file, 'feedback_drain')).toMatchObject([{ kind: 'feedback', title: 'Never drain by hand.' }]);
});
