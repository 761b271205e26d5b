// Secrets that are known by the name, option or sentence that they stand in.
import { anyOf, inOrder, rule, type ValueCheck, type RuleGroup } from './rule';
import { isCode, isLiteral, isOrdinaryWord, isPhrase, looksRandom, QUOTED_VALUE, VALUE } from './values';

const PASSWORD_WORD = /pass(?:word|wd|phrase|code)|mnemonic|[_.-](?:pass|pwd?)|\bp(?:wd?|ass(?= ?[="']))/;
const KEY_WORD =
  /secret(?:_key_base)?|token|credentials?|auth(?<=[_"]auth)|key(?<=(?:api|access|account|private|secret|signing|encryption|master|license|client|subscription|role|app|auth)[ _-]?key)(?:-data)?/;
const KOREAN_PASSWORD_WORD = /(?:비밀 ?번호|패스워드|비번|암호)/;
const KOREAN_KEY_WORD = /토큰|시크릿|(?:api|인증|비밀|액세스) ?키/;

const ASSIGNS = anyOf(
  /(?:_\w{1,24})?\\?["'`*\]]{0,2}(?:: ?str(?:ing)?(?= ?=))?[ \t]{0,20}(?:=>|:=|[:=：](?![:=]))\*{0,2}[ \t]{0,20}/,
  // The name and the value as two fields, as in Kubernetes, or a default for a variable that is not set.
  /["']?,?\s{1,20}["']?value["']?[:=] ?|(?<=_[a-z]{1,12})(?:["'], ?| \|\| | \?\? )(?=["'])/,
);
const IS = /(?: (?:for|of|to|on) [^\n:=]{1,40}?)?(?: (?:is|was|to|as)(?: now)?:?|:)? \*{0,2}/;
const KOREAN_IS = /(?:[은는이가을를]| ?값은)? ?[:=：]? ?\*{0,2}/;
const END_OF_STATEMENT = anyOf(
  /\.?$| {1,9}#|(?<=(?:is|to) [a-z]{5,60})(?:[,;!)]|\. | (?:for|and|but|so|if|because|now|btw|on|-) )/,
  / ?(?:입니다|이?야|이에요|예요|이고|임|으?로 (?:해줘|했|바[꾸꿔꿨]|변경|설정))/,
);

/** Ends before a Korean particle, and before the punctuation of its sentence. */
const VALUE_IN_PROSE = anyOf(QUOTED_VALUE, /[^\s"'`\\가-힣]{0,200}[^\s"'`\\가-힣.,:;?*)]/);

const isEnvironmentLine = (lead: string): boolean => /^[A-Z_\d]+=$/.test(lead) && !lead.startsWith('PWD');

/** As in `TOKEN_STORE` or `password_policy`: the name is that of a setting, and not of the secret. */
const NAMES_A_SETTING =
  /_(?:\w*_)?(?:store|storage|type|kind|mode|method|file|path|dir|name|source|provider|backend|policy|format|algorithm|encryption|hash(?:er)?|header|field|prefix|scope|length|ttl|expiry|timeout|enabled|required|helper|manager|strategy|rotation)\W*$/i;
const isWorkingFolder = (value: string, lead: string): boolean =>
  /^pwd/i.test(lead) && (/^[/\\~]/.test(value) || /^pwd :=/.test(lead));

const assigned =
  (isSecret: ValueCheck): ValueCheck =>
  (value, surroundings) => {
    const { lead, quoted, before } = surroundings;
    if (value.length < 4 || !isLiteral(value)) return false;
    if (isWorkingFolder(value, lead) || (quoted && /^\s/.test(value))) return false;
    if (
      NAMES_A_SETTING.test(lead)
        ? value.length < 16 || !looksRandom(value)
        : /^(?:en|dis)abled$|^none$|^auto$/.test(value)
    )
      return false;
    const isConnectionString = /;(?:pwd|password)=$/i.test(before);
    if (isEnvironmentLine(lead) || isConnectionString) return true;
    return (quoted || !isCode(value)) && isSecret(value, surroundings);
  };

/** A password may be any word. A key's name is also common in code and prose, so its value must look random. */
const isPassword: ValueCheck = (value, { lead, quoted }) =>
  looksRandom(value) || quoted || /^\d+$/.test(value) || lead.endsWith('=');
const isKey: ValueCheck = (value, { lead, quoted }) =>
  value.length >= 8 && (looksRandom(value) || /^[a-z]{20,8192}$/i.test(value) || (quoted && /^secret\W+$/i.test(lead)));

const isPasswordInProse: ValueCheck = (value, { lead, quoted, after }) =>
  value.length >= 4 &&
  // A program's prompt names what the password is for.
  !(after.startsWith(':') && / for /.test(lead) && !/(?: is|:) $/.test(lead)) &&
  isLiteral(value) &&
  !/ (?:the|an?) $/.test(lead) &&
  (looksRandom(value) || /^\d+$/.test(value) || (quoted && /(?:is |[은는:] |":)$/.test(lead)));
const isKeyInProse: ValueCheck = (value) =>
  value.length >= 12 && isLiteral(value) && !isCode(value) && /\d/.test(value) && looksRandom(value);

const isPlainPassword: ValueCheck = (word) => isLiteral(word) && !isOrdinaryWord(word);

const PHRASE_NAME = /pass(?:word|phrase)|mnemonic|(?:seed|recovery|secret)[ _-]?phrase/;
const PHRASE = /[a-z\d]{1,20}(?: (?!and |but |so )[a-z\d]{1,20}){1,23}(?=\r?$|[.,;](?:\s|$)| (?:and|but|so|#) )/;
/** In a shell, `NAME=value` may be followed by the command that it is for. */
const COMMAND_FOLLOWS =
  /^\S+ (?:psql|pg_\w+|mysql\w*|np[mx]|pnpm|yarn|bun|node|python3?|make|go|cargo|docker|gpg|git|borg|restic|bash|sh)\b/;

const isPassphrase: ValueCheck = (words, { lead }) => {
  const [first = '', ...rest] = words.split(' ');
  if (/^[A-Z_]+=$/.test(lead) && !lead.startsWith('PASSWORD')) return !COMMAND_FOLLOWS.test(words);
  if (!isPhrase(words) || COMMAND_FOLLOWS.test(words) || !isLiteral(first)) return false;
  // "The password is hashed using bcrypt" has three words too.
  return rest.length >= 3
    ? !/(?:ed|ing)$/.test(first)
    : !isOrdinaryWord(first) && (rest.length > 1 || /phrase/i.test(lead));
};

export const BY_NAME: RuleGroup[] = [
  {
    hint: /authorization|bearer |cookie|identified/i,
    rules: [
      rule(
        /authorization\\?["']?[:=] ?\\?["']?(?:[a-z]{3,10} )?|bearer /,
        /[\w.~+/=%-]{12,8192}/,
        'i',
        (value, { lead }) => isLiteral(value) && (looksRandom(value) || value.endsWith('=') || /basic $/i.test(lead)),
      ),
      rule(/cookie(?:: |["']: ?["']| ["'])/, /[\w.-]{1,60}=(?![{$<])[^\n"']{8,8192}/, 'i'),
      rule(/identified by (?=["'])/, QUOTED_VALUE, 'i', isLiteral),
    ],
  },
  {
    hint: /[?&][skxSKX]/,
    rules: [
      rule(
        /[?&](?:sig|(?:x-amz-)?signature|key)=/,
        /[\w.~+/=%-]{12,8192}/,
        'i',
        (value) => isLiteral(value) && (looksRandom(value) || value.endsWith('=')),
      ),
    ],
  },
  {
    hint: /pass|pw|mnemonic|phrase|contraseña|senha|비밀|패스워드|비번|암호/i,
    rules: [
      rule(/<password>/, /[^<\n]{4,200}(?=<)/, 'i', isLiteral),
      rule(
        /password (?=')(?<=(?:with|encrypted|login|(?:user|role) \w{1,60}) password )/,
        QUOTED_VALUE,
        'i',
        isLiteral,
      ),
      rule(inOrder(anyOf(PHRASE_NAME), /(?: for [\w .-]{1,40}?)?(?: is:? | ?[:=] ?)/), PHRASE, 'im', isPassphrase),
      rule(inOrder(anyOf(PASSWORD_WORD), ASSIGNS), VALUE, 'i', assigned(isPassword)),
      rule(
        anyOf(
          inOrder(/(?:pass(?:word|phrase|code)|\bpw)/, anyOf(IS, /[은는] /)),
          inOrder(KOREAN_PASSWORD_WORD, anyOf(/": ?(?=")/, KOREAN_IS)),
        ),
        VALUE_IN_PROSE,
        'i',
        isPasswordInProse,
      ),
      rule(
        /passwort (?:ist|lautet) |contraseña es |mot de passe est |senha é /,
        VALUE_IN_PROSE,
        'i',
        isPasswordInProse,
      ),
      // A plain word is taken for a password only where it ends the statement.
      rule(
        anyOf(
          /pass(?:word|phrase)(?::|(?: for [\w.-]{1,40}(?: \w{1,20})?)? is|[은는]) |\bpw(?::| is) |^password = |(?:set|changed?) (?:\w{1,20} ){1,2}password to |login \S{1,100}\s{1,9}password /,
          inOrder(KOREAN_PASSWORD_WORD, /(?:[은는] | ?[:=] ?)/),
        ),
        new RegExp(`[a-z][a-z_-]{3,60}(?=${END_OF_STATEMENT.source})`),
        'im',
        isPlainPassword,
      ),
    ],
  },
  {
    hint: /secret|token|credential|auth|key|토큰|시크릿|키/i,
    rules: [
      rule(/_KEY=/, VALUE, '', isKeyInProse),
      rule(inOrder(anyOf(KEY_WORD), ASSIGNS), VALUE, 'i', assigned(isKey)),
      rule(
        anyOf(inOrder(anyOf(KEY_WORD), IS), inOrder(anyOf(KOREAN_KEY_WORD), KOREAN_IS)),
        VALUE_IN_PROSE,
        'i',
        isKeyInProse,
      ),
    ],
  },
];
