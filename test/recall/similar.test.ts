import { expect, test } from 'vitest';
import { readNote } from '../../src/notes/format/read-note';
import { similarityRanker } from '../../src/recall/similar';
import { titles } from './index-support';

test('ranks lessons of any status by the words that they share with a text', async () => {
  const lessons = [
    readNote('notes/a.md', '# Osprey headers\n\nThe sandbox needs a tenant.'),
    readNote('notes/b.md', '# Backups\n\nThe database is dumped nightly.'),
    readNote('notes/c.md', '---\nstatus: review\n---\n# Kestrel database\n\nIt listens on port 5433.'),
  ];
  const similar = similarityRanker();
  expect(titles(await similar(lessons, 'ports of the kestrel database', 5))).toEqual(['Kestrel database', 'Backups']);
  expect(titles(await similar(lessons, 'ports of the kestrel database', 1))).toEqual(['Kestrel database']);
});
