// Tells a secret from what else may stand in its place.
import { anyOf } from './rule';

/** What stands where a secret would in code and documentation: a variable, a path, a type or a placeholder. */
const STAND_IN = anyOf(
  /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*\W*$|\$[a-z_]+$|\$env:|\{\{|[(}]|[<{[][^\d]*$|%\w+%|(?:~|\.\.?)?\/[a-z.][\w.-]{1,20}\/)/,
  /^(?:[Tt]rue|[Ff]alse|null|nil|None|undefined|string|str|text|number|bool(?:ean)?|any|unknown|required|optional)\W*$/,
  /^(?:await|new|async|function|include|omit|same-origin|write|read|inherit|dummy)$/,
  /^(?:your|YOUR)[\w-]*$|^[A-Z]+(?:_[A-Z]+)+$|^(?:[a-z]+[_-]?)?(?:[Pp]assword|[Tt]oken|[Kk]ey)\W*$/,
  /\.{3}|…|\*{3}|xxx|XXX|REDACTED|^https?:\/\/|^(?:(?:process|os|import\.meta)\.)?env(?:iron)?[.[]/,
);
const CODE =
  /^[!&*]?[a-z_$][\w$]*(?:[?!]?\.[a-z_$][\w$]*)*(?:[([{]|<[A-Z]|[?!]?\.[a-z_$][\w$]*[!;,)]+$)|^(?:[a-z_]+\.)+[a-z_]+$|^[a-z_]+[;,)]+$/i;
const ORDINARY_WORD = /(?:ed|ing|ble|ly|id|ect|ent|al|ry|ive|ty|ong|ure|ort|ess|ull|ank|eak|own|ere|text|ic|ate)$/;

export const JUDGED_CHARACTERS = 200;

export const isLiteral = (value: string): boolean => !STAND_IN.test(value.slice(0, JUDGED_CHARACTERS));

export const isCode = (value: string): boolean => CODE.test(value.slice(0, JUDGED_CHARACTERS));

export const isOrdinaryWord = (word: string): boolean => ORDINARY_WORD.test(word);

/** More than a word: it has a digit, a symbol or jumbled case. */
export const looksRandom = (value: string): boolean =>
  /[a-z]/i.test(value) && /\d|[!@#$%^&+]|(?:[a-z][A-Z]\w{0,4}){4}/.test(value) && !/\s/.test(value);
