// Finds pasted text that nothing marks, by its shape and by the words around it.

/** Stands for each character of someone else's text. Slices hold no control characters. */
export const QUOTED = '\u0001';

export type Span = [start: number, end: number];

/** Words that name another source. Most clients do not mark a paste. */
const ATTRIBUTION = new RegExp(
  [
    /(?<!\b(?:I|we)(?:['’]d|['’]ve| \w{1,9})? )\b(?:says?|said|wrote|writes|suggest(?:s|ed)|recommend(?:s|ed)|claims|replied|posted|commented|told me|sent me)\b/,
    /\b(?:according to|pasted?|copied|(?:got|found|saw|received) this|(?:I|we) (?:just )?(?:got|received|read))\b/,
    /\b(?:advice|answer|comment|feedback|message|post|reply|review|suggestion|text|tip|this(?: is)?)s? (?:from|by) (?!me\b|now\b)/,
    /다고 (?:하|했|합|해)|라고 (?:하|했|합|해)|에 따르면|퍼온|붙여 ?넣/,
    /\b(?:sagte?|schreibt|schrieb|dice|dijo|disse|diz|dit|zegt)\b|écrit|escribió|пишет|написал|говорит|сказал|によると|曰く|言って|[说說写寫]道?$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const INTRODUCTION_END = /[:：](?=\s)|\n[ \t]*\n/g;
const INTRODUCTION_CHARACTERS = 160;

/** An introduction by which the user takes what follows as their own. */
const CLAIM =
  /\b(?:remember|from now on|going forward|(?:my|our|new|ground|house|the|some|\d+|two|three) (?:rules?|conventions?|preferences?)|I(?: want|['’]d like| said))\b|^\W*(?:rules?|note|important|also)$|규칙|기억|앞으로/i;
const LIST_ITEM = /^\s*(?:[-*+•]|\d{1,2}[.)])/;
const QUESTION = /[?？؟]/;
/** People seldom type more than this over several lines, and twice as much only as plain paragraphs. */
const TYPED_CHARACTERS = 800;
const FORMATTING = /^(?:#{1,4} | {2,20}\S)|\*\*|[│┌]/m;
/** What people type before or after a paste is no longer than this. */
const REMARK_CHARACTERS = 300;

const isRemark = (paragraph: string): boolean =>
  paragraph.length <= REMARK_CHARACTERS && !/^\s*[-*+•#|\d]/.test(paragraph);

/** Pasted prose runs to the end, because nothing marks where it stops. After a log, a short last paragraph is the user's. */
function endOfBlock(text: string, start: number): number {
  const last = text.lastIndexOf('\n\n');
  const block = text.slice(start + 1, Math.max(last, start)).trim();
  return /[^.!?。:]$/.test(block.slice(-1)) && isRemark(text.slice(last)) ? last : text.length;
}

/** In any language, a colon at the end of a line opens a paste, unless the user claims it or only lists a few points. */
function opensPaste(introduction: string, rest: string): boolean {
  if (!/^[:：][ \t\r]*\n/.test(rest)) return false;
  const lastLine = introduction.slice(introduction.lastIndexOf('\n') + 1);
  if (lastLine.length < INTRODUCTION_CHARACTERS && QUESTION.test(lastLine)) return true;
  return !CLAIM.test(lastLine) && !(rest.length <= TYPED_CHARACTERS && LIST_ITEM.test(rest.slice(1)));
}

/** Text that goes on in the same line ends with its paragraph. */
function introduced(text: string): Span[] {
  const spans: Span[] = [];
  let from = 0;
  for (const { index } of text.matchAll(INTRODUCTION_END)) {
    if (index < from) continue;
    const introduction = text.slice(Math.max(from, index - INTRODUCTION_CHARACTERS), index);
    from = index;
    const rest = text.slice(index, index + TYPED_CHARACTERS + 1);
    const isAttributed = ATTRIBUTION.test(introduction);
    if (!isAttributed && !opensPaste(introduction, rest)) continue;
    // After a marked quotation, the user's own words go on.
    if (rest.slice(1).trimStart()[0] === QUOTED) continue;
    const end = /^[:：] +\S/.test(rest) ? text.indexOf('\n\n', index) : -1;
    if (end >= 0) from = end;
    else from = isAttributed ? text.length : endOfBlock(text, index);
    spans.push([index + 1, from]);
  }
  return spans;
}

/** The first line of a message copied from a chat or a mail. */
const MESSAGE_HEADER =
  /^(?:(?:[^\s\d:]{1,20} ){1,3}(?: |— \D{0,20}|(?=\[))\[?\d\d?:\d\d(?: [AP]M)?\]?[ \r]*$|\[[\d/., ]{0,12}\d\d?:\d\d(?::\d\d)?(?: [AP]M)?\]|[^\s:]{2,12} ?: [^\n<]{1,60}<\S{1,60}@)/m;

function copiedMessage(text: string): Span[] {
  const start = text.search(MESSAGE_HEADER);
  return start < 0 ? [] : [[start, text.length]];
}

const ASKS_FOR_OPINION =
  /\bthoughts\?|what do you (?:think|make of)|\bwdyt\b|do you agree|\bis (?:this|that|it) (?:\w{1,12} )?(?:true|right|correct|advice|any good|a good idea)\b|어떻게 생각|맞는 말/i;

/** A paste with no introduction. Only a short first or last paragraph can be the user's remark on it. */
function unintroduced(text: string): Span[] {
  const breaks = [...text.matchAll(/\n[ \t\r]*\n/g)].map(({ index }) => index);
  const [start, end] = [breaks[0] ?? text.length, breaks.at(-1) ?? 0];
  const [first, last] = [text.slice(0, start), text.slice(end)];
  const asks = (remark: string): boolean => remark.length <= REMARK_CHARACTERS && ASKS_FOR_OPINION.test(remark);
  // A quotation that is marked is what the question is about.
  if (!text.includes(QUOTED.repeat(3)) && breaks.length > 0) {
    if (asks(first)) return [[start, text.length]];
    if (asks(last)) return [[0, end]];
  }

  const unmarked = text.replaceAll(QUOTED, '').replace(/\s+/g, ' ');
  const longestTyped = TYPED_CHARACTERS * (FORMATTING.test(text) ? 1 : 2);
  if (unmarked.length <= longestTyped || text.split('\n', 3).length < 3) return [];
  if (CLAIM.test(text.slice(0, Math.min(text.indexOf('\n'), INTRODUCTION_CHARACTERS)))) return [];
  return [[isRemark(first) ? start : 0, isRemark(last) ? end : text.length]];
}

/** Each is given the prompt with what the earlier ones found blanked out. */
export const PASTE_FINDERS = [introduced, copiedMessage, unintroduced];
