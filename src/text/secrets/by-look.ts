// Guesses: words that look like a key or a password. The identifier of a document or a playlist looks the same.
import { LONG_WORD_CHARACTERS } from './long-words';
import { anyOf, rule, type ValueCheck, type RuleGroup } from './rule';
import { JUDGED_CHARACTERS } from './values';

/** Shorter random words are mostly the identifiers of requests and records, and longer ones encoded data. */
const UNNAMED_KEY = { shortest: 32, longest: 128 };
const SHORTEST_KEY = LONG_WORD_CHARACTERS;
/** Random letters and digits change between upper case, lower case and digit at 0.62 of their steps, names at 0.3. */
const RANDOM_CHANGES = 0.42;
const WORDS_SHARE = 0.6;
/** One character in 32 of base64 is a separator. Paths and dated names have many more. */
const SEPARATORS_SHARE = 1 / 7;

/** No generator of mixed case stays in one case for so long. */
const HASH_OR_UUID = new RegExp(
  anyOf(
    /[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}/,
    /0x[\da-fA-F]{40}\b|[\da-z]{24,}|[\da-f]{12,}|[\dA-F]{12,}/,
  ),
  'g',
);

const NAMES_A_KEY =
  /(?:key|token|secret|auth\b|credential|pass(?!ed|es|ing)|salt|signature|appid|_pat\b|키|토큰|시크릿)[^]{0,24}$/i;
const NAMES_SOMETHING_PUBLIC =
  /(?:id|hash|md5|sha\d*|h1|sum|digest|integrity|fingerprint|nonce|etag|address|base64|ssh-\w+|pub(?:lic|lishable)?[ _-]?(?:key)?)s?(?: is)?\W{0,6}$/i;
const NEAR_A_HASH = /hash|md5|\bsha(?![a-z])|checksum|digest|commit|해시|체크섬|커밋/i;
const NEAR_A_PASSWORD = /pass(?!ed|es|ing)|pwd?\b|log ?in|\bcred|sudo -S|비밀|패스워드|비번|암호/i;

/** A version, an issue's number, an address, a git revision, an escape or code. */
const NO_PASSWORD = anyOf(
  /^[\w-]+(?:@(?:v?\d{1,2}|[a-f\d]{7,}|[a-z]+\d*-[\w-]+)|#L?\d[\dL-]*)$|^[a-z]+@[a-z]+\d+$/,
  /^(?:[a-f\d]{7,40}|HEAD)\^|%[\dA-F]{2}|\*\*|^return!|^\d+%-/,
);

/** As a generator of keys writes it. A hash or a UUID inside a name or a path does not make that random. */
function isGenerated(value: string): boolean {
  const sample = value.slice(-JUDGED_CHARACTERS).replace(HASH_OR_UUID, '');
  if (sample.length < SHORTEST_KEY || !/[a-z]/.test(sample) || !/[A-Z]/.test(sample) || !/\d/.test(sample))
    return false;
  const shareOf = (parts: RegExp): number => (sample.match(parts)?.join('').length ?? 0) / sample.length;
  const runs = sample.match(/[a-z]+|[A-Z]+|\d+/g) ?? [];
  return (
    runs.length > sample.length * RANDOM_CHANGES &&
    shareOf(/[A-Za-z][a-z]{3,}/g) < WORDS_SHARE &&
    shareOf(/[/_-]/g) < SEPARATORS_SHARE
  );
}

const isRandomKey: ValueCheck = (value, { before, after }) => {
  if (!isGenerated(value)) return /^[a-f\d]{32}$/.test(value) && NAMES_A_KEY.test(before) && !/^\.\w+\./.test(after);
  const isSession = /(?:session_?|\bs)id\W{0,6}$/i.test(before);
  if (/^(?:sha\d+-|pk_|_ZN|\/[a-z]{3,10}\/)/.test(value) || (NAMES_SOMETHING_PUBLIC.test(before) && !isSession))
    return false;
  return (value.length >= UNNAMED_KEY.shortest && value.length <= UNNAMED_KEY.longest) || NAMES_A_KEY.test(before);
};

/** Letters, a digit and a symbol, as sites demand. */
const isStrongPassword: ValueCheck = (value, { before, after }) =>
  [/^[a-z\d]/i, /[a-z]{2}/i, /\d/, /[!@#$%^&*]/].every((demand) => demand.test(value)) &&
  !NO_PASSWORD.test(value) &&
  NEAR_A_PASSWORD.test(`${before} ${after}`);

const isKeyInLesson: ValueCheck = (value, { before }) =>
  isGenerated(value) && !/^(?:sha\d+-|pk_)/.test(value) && !NAMES_SOMETHING_PUBLIC.test(before);

/** In a sentence that the user wants kept, a random word is seldom a request's id, so a short one counts too. */
export const BY_LOOK_IN_LESSON: RuleGroup = {
  hint: /\d/,
  rules: [rule(/(?<![\w+/~.%#@-])/, /[\w+-]{16,128}(?![\w+/-]|\.\w)/, '', isKeyInLesson)],
};

/** Forty digits are a git commit, and `sha256sum` puts two spaces and a file's name after its sum. */
const isHexKey: ValueCheck = (value, { before, after }) =>
  value.replace('0x', '').length !== 40 &&
  /[a-f]/i.test(value) &&
  !/^ [ *]\S/.test(after) &&
  !NAMES_SOMETHING_PUBLIC.test(before) &&
  !NEAR_A_HASH.test(before);

/** Only for what a person wrote. Programs print hashes all the time, and nothing in the word tells one from a key. */
export const BY_LOOK_WHEN_TYPED: RuleGroup = {
  hint: /[a-f\d]{32}/i,
  inLongWord: true,
  rules: [rule(/(?<![\w+/~.%#@-])/, /(?:0x)?[a-f\d]{32,128}(?![\w+/-]|\.\w)/, 'i', isHexKey)],
};

export const BY_LOOK: RuleGroup[] = [
  {
    // It needs only to stand near the word, as in "log in with admin / …".
    hint: NEAR_A_PASSWORD,
    rules: [
      rule(
        /(?<![\w!@#$%^&*./\\-])/,
        /(?=[\w-]{1,40}[!@#$%^&*])[\w!@#$%^&*-]{7,64}(?![\w!@#$%^&*/=({-]|\.\w)/,
        '',
        isStrongPassword,
      ),
    ],
  },
  {
    // The key of any vendor, and a line of a private key that `tail` took out of its block. Not the path of an address.
    hint: /\d[A-Z]|[A-Z]\d|\d[a-f][a-f\d]{14}/,
    inLongWord: true,
    rules: [rule(/(?<![\w+/~.%#-]|#!)/, /(?=[A-Za-z_+/~-]{0,64}\d)[\w+/~-]{16,8192}={0,2}/, '', isRandomKey)],
  },
];
