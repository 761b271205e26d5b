// Tells a secret from what else may stand in its place.
import { anyOf } from './rule';

export const QUOTED_VALUE = /(?:"(?:[^"\\\n]|\\.){1,500}"|'[^'\n]{1,500}'|`[^`\n]{1,500}`|“[^”\n]{1,500}”)/;
export const VALUE = anyOf(QUOTED_VALUE, /\\?["'`]?[^\s"'`\\]{1,4096}/);

/** What stands where a secret would in code and documentation: a variable, a path, a type or a placeholder. */
const STAND_IN = anyOf(
  /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*\W*$|\$[a-z_]+$|\$env:|\{\{|[(}]|[<{[][^\d]*$|%\w+%|(?:~|\.\.?)?\/[a-z.][\w.-]{1,20}\/)/,
  /^(?:[Tt]rue|[Ff]alse|null|nil|None|undefined|string|str|text|number|bool(?:ean)?|any|unknown|required|optional)\W*$/,
  /^(?:await|new|async|function|include|omit|same-origin|write|read|inherit|dummy)$/,
  /^(?:your|YOUR)[\w-]*$|^[A-Z]+(?:_[A-Z]+)+$|^(?:[a-z]+[_-]?)?(?:[Pp]assword|[Tt]oken|[Kk]ey)\W*$/,
  /^(?:[A-Za-z]:\\|\\{1,4}\w{1,30}\\|HK[A-Z]{2,3}:)|^\[[\w/-]{1,80}[.-]|^\.\w{1,4}$|^ ?\+ ?[a-z]\w*(?: ?\+ ?|\))$/,
  /^(?:Big)?(?:Ui|I|Floa)n?t\d{1,2}(?:Clamped)?Array\W*$|^(?:[uif]|u?int|float|bytes)(?:8|16|32|64|128|256)\W*$/,
  /\.{3}|…|\*{3}|xxx|XXX|REDACTED|^https?:\/\/|^(?:(?:process|os|import\.meta)\.)?env(?:iron)?[.[]/,
);
const CODE =
  /^[!&*]?[a-z_$][\w$]*(?:[?!]?\.[a-z_$][\w$]*)*(?:[([{]|<[A-Z]|[?!]?\.[a-z_$][\w$]*[!;,)]+$)|^(?:[a-z_]+\.)+[a-z_]+$|^[a-z_]+[;,)]+$/i;
/** What is said about a password, or is a setting's value. Any other word may be the password. */
const ORDINARY_WORD = new RegExp(
  anyOf(
    /(?:[a-z]{2}ed|[a-z]{3}ing|[ai]ble|less|[a-z]{3}(?:ally|ely|tly|bly|sly))$/,
    /^(?:(?:in)?(?:valid|correct|secure|active|sensitive)|wrong|empty|blank|null|none|weak|strong|short|long|same|fine|good|okay)$/,
    /^(?:different|present|absent|(?:un)?known|unset|hidden|(?:plain|clear)(?:text)?|public|private|static|dynamic|random|unique|right)$/,
    /^(?:optional|mandatory|necessary|temporary|identical|default|auto(?:matic)?|manual|local|t?here|(?:some|else|no)where|sent|kept|gone|lost)$/,
    /^(?:only|also|still|never|always|already|just|very|shown|given|taken|written|reset|part|used|what|that|this|both|either|false|true)$/,
  ).source,
  'i',
);
/** A sentence has these, and a passphrase of random words has none. */
const FUNCTION_WORD =
  /\b(?:an?|the|in|on|at|to|of|for|from|by|with|as|i[st]|are|was|be|not?|too|or|if|must|should|can|will|may|you|your|we|my|than|via|per|when|that|this|only|now)\b/i;

export const JUDGED_CHARACTERS = 200;

export const isLiteral = (value: string): boolean => !STAND_IN.test(value.slice(0, JUDGED_CHARACTERS));

export const isCode = (value: string): boolean => CODE.test(value.slice(0, JUDGED_CHARACTERS));

export const isOrdinaryWord = (word: string): boolean => ORDINARY_WORD.test(word);

export const isPhrase = (words: string): boolean =>
  /^[a-z\d]+(?: [a-z\d]+)+$/i.test(words) && !FUNCTION_WORD.test(words);

/** More than a word: it has a digit, a symbol or jumbled case. */
export const looksRandom = (value: string): boolean =>
  /[a-z]/i.test(value) && /\d|[!@#$%^&+]|(?:[a-z][A-Z]\w{0,4}){4}/.test(value) && !/\s/.test(value);
