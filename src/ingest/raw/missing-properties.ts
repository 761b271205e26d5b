import { inert } from '../../text/inert';
import type { Properties } from '../../vault/frontmatter';
import { isDocument, type Prepared } from '../prepare';

const WORD = /\p{L}[\p{L}\p{N}]{1,40}/gu;
const KOREAN_PARTICLE = /(?<=[\p{L}\p{N}]{2})(?:에서|으로|[은는이가을를의에와과로도])$/u;
const FILLER = new Set(
  `about all an and any are as at be but by can do does for from has have how if in into is it its may more must new no
  not notes of on one or our redacted should so than that the their then there they this to use was we what when which why will
  with you your 그리고 또는 있다 없다 한다 위한 대한 경우 정리 문서`.split(/\s+/),
);
/** The start of a document says what it is about as well as the whole does. */
const SAMPLE_CHARACTERS = 20_000;
const TITLE_WEIGHT = 3;

/** The word that the text uses most, where one in the title counts several times. */
function topicOf(title: string, text: string): string | undefined {
  const counts = new Map<string, number>();
  const sample = `${title} `.repeat(TITLE_WEIGHT) + text.slice(0, SAMPLE_CHARACTERS);
  for (const [found] of sample.toLowerCase().matchAll(WORD)) {
    const word = found.replace(KOREAN_PARTICLE, '');
    if (!FILLER.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** What a Markdown source lacks of the standard form. A property that is there, even empty, is the user's. */
export function missingProperties(own: Properties, { title, source, turns }: Prepared): Properties {
  const standard = { title: inert(title), status: 'reviewing', source };
  const missing = Object.entries(standard).filter(([name]) => !(name in own));
  if (missing.length === 0 || 'topic' in own || !isDocument(turns)) return Object.fromEntries(missing);
  return { ...Object.fromEntries(missing), topic: topicOf(title, turns[0]?.text ?? '') };
}
