// Seeded notes for benchmarks. Word frequencies follow Zipf's law over an open vocabulary, as in real prose, so that
// an index meets both very long posting lists and a dictionary that keeps growing.
import fs from 'node:fs';
import path from 'node:path';

const COMMON =
  `test file build error run command change use fail config update package version server branch type commit
  path install user request module script import cache check value database function query lint deploy token directory
  docker node python git migration timeout environment variable dependency lock port header schema index worker queue
  release bundle proxy certificate session cookie stream buffer thread memory retry socket shell plugin hook fixture
  snapshot mock compiler linker cluster container volume permission locale encoding transaction replica webhook`.split(
    /\s+/,
  );
const GLUE = 'the a to in of is and when with for not it on that'.split(' ');
const KOREAN = '테스트 파일 빌드 오류 설정 배포 서버 캐시 경로 권한 버전 요청 의존성 데이터베이스 인증서 환경'.split(
  ' ',
);
const PARTICLES = ['를', '가', '에서', '는', '으로', '의', ''];
const SYLLABLES = 'ba ke lo mi nu ra so ti ve zu dar fen gol hix jun pel qua rin sto wex'.split(' ');
const KINDS = ['gotcha', 'gotcha', 'gotcha', 'knowledge', 'knowledge', 'knowledge', 'procedure', 'feedback'];
const VOCABULARY = 200_000;

/** Mulberry32. */
function seeded(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const wordAt = (rank) =>
  COMMON[rank] ?? [...rank.toString(SYLLABLES.length)].map((digit) => SYLLABLES[parseInt(digit, 20)]).join('');

/**
 * The same `number` always gives the same note. With `projects`, a list of keys, half of the notes belong to one.
 * `prompt` should recall the note, and so should `error` and `file` where it has them.
 */
export function syntheticNote(number, { projects = [] } = {}) {
  const random = seeded(Math.imul(number + 1, 0x9e3779b1));
  const pick = (items) => items[Math.floor(random() * items.length)];
  const word = () => wordAt(Math.floor(4 * (VOCABULARY / 4) ** random()) - 4);
  const isKorean = random() < 0.15;
  const subject = Array.from({ length: 3 }, () => wordAt(500 + Math.floor(random() * 20_000)));
  const filler = () => (isKorean ? pick(KOREAN) + pick(PARTICLES) : pick(GLUE));
  const phrase = (length) =>
    Array.from({ length }, () => (random() < 0.4 ? filler() : random() < 0.15 ? pick(subject) : word())).join(' ');
  const sentence = () => `${phrase(8 + Math.floor(random() * 16))}.`;

  const kind = pick(KINDS);
  const title = `${subject[0]} ${word()} ${subject[1]} ${phrase(3)} ${number}`;
  const project = projects.length > 0 && random() < 0.5 ? pick(projects) : undefined;
  const error = kind === 'gotcha' ? `error: ${subject[0]} cannot ${word()} ${subject[2]} ${word()}` : undefined;
  const avoid = kind === 'gotcha' && random() < 0.05 ? `${subject[0]} ${subject[1]}` : undefined;
  const file = random() < 0.3 ? `src/${word()}/${subject[0]}.ts` : undefined;
  const day = new Date(Date.UTC(2025, 0, 1 + Math.floor(random() * 700))).toISOString().slice(0, 10);
  const labels = kind === 'gotcha' ? ['Symptom', 'Cause', 'Workaround'] : ['Fact', 'Why'];
  const text = labels.map((label) => `**${label}:** ${sentence()} ${sentence()}`).join('\n\n');
  const properties = [
    `kind: ${kind}`,
    project && `project: ${JSON.stringify(project)}`,
    error && `error: ${JSON.stringify(error)}`,
    avoid && `avoid:\n  - ${avoid}`,
    file && `files:\n  - ${file}`,
    `applies_when:\n  - ${phrase(6)}`,
    `seen: ${1 + Math.floor(random() ** 4 * 6)}`,
    `created: ${day}`,
  ].filter(Boolean);
  return {
    ...{ title, kind, project, error, avoid, file, text },
    path: `notes/${title}.md`,
    prompt: `why does the ${subject[0]} ${word()} ${word()} break when I change ${subject[1]} in the ${word()}?`,
    markdown: `---\n${properties.join('\n')}\n---\n# ${title}\n\n${text}\n`,
  };
}

/** Writes notes 0 to `count - 1` into Casebook's folder (a sandbox's `folder`). */
export function writeSyntheticNotes(folder, count, options = {}) {
  fs.mkdirSync(path.join(folder, 'notes'), { recursive: true });
  for (let number = 0; number < count; number++) {
    const note = syntheticNote(number, options);
    fs.writeFileSync(path.join(folder, note.path), note.markdown);
  }
}
