import { describe, expect, it } from 'vitest';
import { checksumOf } from '../../../src/notes/format/note-body';
import { readNote } from '../../../src/notes/format/read-note';

const read = (markdown) => readNote('notes/File name.md', markdown);
const NOTE =
  '---\nkind: gotcha\nproject: 상점\navoid:\n  - npm link\ncreated: 2026-03-04\n---\n# 제목\n\nUse a path.\n';

describe('readNote', () => {
  it('takes a file with no properties as an active, global lesson named after the file', () => {
    expect(read('Just words.')).toMatchObject({
      title: 'File name',
      text: 'Just words.',
      status: 'active',
      project: undefined,
      edited: true,
    });
  });

  it.each([
    ['a byte-order mark and CRLF', `\ufeff${NOTE.replaceAll('\n', '\r\n')}`],
    ['blank lines before the properties', `\n\n${NOTE}`],
    ['decomposed Hangul', NOTE.normalize('NFD')],
    ['other letter cases', NOTE.replace('kind: gotcha', 'Kind: Gotcha')],
    ['one item without a list', NOTE.replace('\n  - npm link', ' npm link')],
    ['another date spelling', NOTE.replace('2026-03-04', '2026/3/4')],
    ['a no-break space after the heading mark', NOTE.replace('# ', '#\u00a0')],
    ['an underlined title', NOTE.replace('# 제목', '제목\n====')],
    ['a project as an unquoted link', NOTE.replace('상점', '[[상점]]')],
  ])('reads the same lesson with %s', (_, variant) => {
    expect({ ...read(variant), filing: undefined, mark: 0 }).toEqual({ ...read(NOTE), filing: undefined, mark: 0 });
  });

  it('does not take a comment in a code block for the title', () => {
    expect(read('```sh\n# install\nnpm ci\n```\n').title).toBe('File name');
  });

  it('keeps quotes apart from the text, and counts what is typed below them as text', () => {
    const lesson = read('# T\n\nFact.\n\n## Evidence\n\n> one\n> two\n\n> three\n\nMy addition.\n');
    expect(lesson.quotes).toEqual(['one\ntwo', 'three']);
    expect(lesson.text).toBe('Fact.\n\nMy addition.');
  });

  it.each([
    ['two projects', '---\nproject: [a, b]\n---\nx', /`project`/],
    ['an unknown platform', '---\nplatform: amiga\n---\nx', /`platform`/],
    ['an unknown status', '---\nstatus: perhaps\n---\nx', /`status`/],
    ['a line above its properties', `Oops\n${NOTE}`, /not at the top/],
    ['UTF-16', Buffer.from(NOTE, 'utf16le').toString(), /UTF-8/],
    ['a newer format', '---\ncasebook: 2\n---\nx', /newer/],
  ])('withholds a note with %s', (_, markdown, message) => {
    expect(() => read(markdown)).toThrow(message);
  });

  it('takes an emptied project property as global', () => {
    expect(['project:', 'project: []', 'project: ""'].map((line) => read(`---\n${line}\n---\nx`).project)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it('serves a random word only if it is called an identifier', () => {
    const word = '1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU';
    expect(read(`The mirror wants ${word}`).text).toBe('The mirror wants [REDACTED]');
    expect(read(`The sheet's id is ${word}`).text).toContain(word);
  });

  it('does not take a note for edited because more of it is redacted than when it was made', () => {
    const text = 'The demo has passcode: 482913';
    const checksum = checksumOf({ title: 'Demo', text, avoid: [] });
    expect(read(`---\nchecksum: "${checksum}"\n---\n# Demo\n\n${text}\n`)).toMatchObject({
      text: 'The demo has passcode: [REDACTED]',
      edited: false,
    });
  });

  it('redacts a secret that was typed into a note', () => {
    const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    expect(JSON.stringify(read(`---\nerror: bad ${token}\n---\n# Key ${token}\n\nUse ${token}\n`))).not.toContain(
      token,
    );
  });
});

it('reads a title and text without terminal colours', () => {
  const lesson = readNote('notes/a.md', '# \u001b[31mNginx\u001b[0m\n\nIt is \u001b[1mdown\u001b[0m.\n');
  expect(lesson).toMatchObject({ title: 'Nginx', text: 'It is down.' });
});

describe('a note as people and other programs leave it', () => {
  const CONFLICT = '<<<<<<< HEAD\nPort 5433.\n=======\nPort 6543.\n>>>>>>> origin/main\n';

  it.each(['Do it at night.\n\n## Steps\n\n1. Go.', '## Steps\n\n1. Go.', 'Intro.\n\n# Later\n\nMore.'])(
    'is named after its file, and keeps its heading, in %j',
    (text) => expect(read(text)).toMatchObject({ title: 'File name', text }),
  );

  it('has no private text in any field', () => {
    const hidden = '<private>zebra</private>';
    const lesson = read(
      `---\nerror: bad ${hidden}\napplies_when: [${hidden}]\navoid: [ssh ${hidden}]\nproject: shop\n---\n` +
        `# Login ${hidden}\n\nAsk. ${hidden}\n\n## Evidence\n\n> said <PRIVATE>zebra\n`,
    );
    expect(JSON.stringify(lesson)).not.toContain('zebra');
    expect(lesson).toMatchObject({ title: 'Login', text: 'Ask.', project: 'shop', avoid: ['ssh'] });
  });

  it.each([
    [`# Port\n\n${CONFLICT}`, /conflict markers/],
    [`# Port\n\n${CONFLICT}`.replaceAll('\n', '\r\n'), /conflict markers/],
    [`---\ntags: [a]\n---\n${NOTE}`, /second block/],
    ['---\ntags: [a]\n---\n\n---\n  Status: rejected\n---\nx', /second block/],
    [`---\ntags: [a]\n---\n# Template\n\n${NOTE}`, /second block/],
    ['---\nproject: "[[]]"\n---\nx', /`project`/],
    ['---\nstatus: #rejected\n---\nx', /`status`/],
    ['project: shop\n---\nx', /not at the top/],
    ['---\nporject: shop\n---\nx', /`porject`/],
    ['---\nprojects: [shop]\n---\nx', /`projects`/],
    ['---\ntags: [casebook/project]\nkeys: [a/b]\n---\nx', /hub/],
  ])('is withheld in %j', (markdown, message) => {
    expect(() => read(markdown)).toThrow(message);
  });

  it.each([
    `# Merging\n\n\`\`\`\n${CONFLICT}\`\`\`\n`,
    `# Properties\n\n\`\`\`yaml\n${NOTE}\`\`\`\n`,
    '# Plan\n\n---\nStatus: done\n---\n\nMore.',
    '---\nprotect: true\n---\nx',
  ])('is served in %j', (markdown) => {
    expect(read(markdown).status).toBe('active');
  });
});
