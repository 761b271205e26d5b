export interface SecretRule {
  /** Something that every match holds. It is far cheaper to compile and to look for, and most text lacks it. */
  hint: RegExp;
  /** Its first group is the lead, which is kept, and its second is the secret, perhaps in quotes. */
  pattern: RegExp;
  accepts: (value: string, context: { lead: string; quoted: boolean }) => boolean;
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(`(?:${patterns.map(({ source }) => source).join('|')})`);
const inOrder = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join(''));

const rule = (
  hint: RegExp,
  lead: RegExp,
  value: RegExp,
  flags = '',
  accepts: SecretRule['accepts'] = () => true,
): SecretRule => ({ hint, pattern: new RegExp(`(${lead.source})(${value.source})`, `g${flags}`), accepts });

// Every repeat in this file is bounded, which keeps the time linear and the stack shallow on a line of any length.
const VENDOR_TOKEN = anyOf(
  /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,8192}/, // Anthropic, OpenAI and their imitators
  /(?:gh[pousr]|npm|hf|gsk|r8|whsec|sbp|shp(?:at|ss|ca|pa)|do[opr]_v1|lin_api|ntn|secret)_[A-Za-z\d]{24,8192}/,
  /(?:github_pat|[sr]k_(?:live|test)|sb_secret|dckr_pat|sntry[su]|glsa|figd|pscale_(?:tkn|pw))_[\w-]{16,8192}/,
  /(?:gl(?:pat|ptt|rt|dt)|xox[abeoprs]|xapp|GOCSPX|PMAK|sq0(?:atp|csp)|tskey|AGE-SECRET-KEY)-[\w-]{16,8192}/,
  /(?:xai|pplx|tvly|nvapi)-(?=[\w-]{0,30}[A-Z])[\w-]{24,8192}|pypi-AgE[\w-]{20,8192}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{30,8192}|ya29\.[\w.-]{20,8192}/, // Google
  /(?:SG|hv[sb]|dp\.(?:pt|st))\.(?=[\w-]{0,22}[\d.])[\w.-]{32,8192}/, // SendGrid, Vault, Doppler
  /(?:SK|key-|dapi)[a-f\d]{32}\b/, // Twilio, Mailgun, Databricks
  /ATATT[\w=-]{30,8192}/, // Atlassian
  /eyJ[\w-]{8,2000}\.[\w.-]{8,8192}/, // JWT
  /(?:bot)?\d{8,10}:AA[\w-]{30,8192}/, // Telegram
  /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,8192}/, // Discord
);

const PEM_BLOCK = inOrder(
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----/,
  anyOf(/(?:[^-]|-(?!----)){0,16000}-----END [A-Z\d ]{1,50}-----/, /(?:(?:\s|\\[rn]){1,20}[\w+/=]{16,200}){1,200}/),
);
/** A line of a key whose beginning was cut off, as by `tail`. */
const PEM_LINE = /[A-Za-z\d+/]{64,76}(?:\r?\n[A-Za-z\d+/=]{4,76}(?=\r?\n-----END))?$/;

const PASSWORD_WORD = /pass(?:word|wd|phrase)|[_.-](?:pass|pwd?)|\bp(?:wd?|ass(?= ?[="']))/;
const KEY_WORD =
  /secret(?:_key_base)?|token|credentials?|auth(?<=[_"]auth)|key(?<=(?:api|access|account|private|secret|signing|encryption|master|license|client|subscription|role|app|auth)[ _-]?key)(?:-data)?/;
const KOREAN_PASSWORD_WORD = /(?:비밀 ?번호|패스워드|비번|암호)/;
const KOREAN_KEY_WORD = /토큰|시크릿|(?:api|인증|비밀|액세스) ?키/;

const ASSIGNS = /(?:_\w{1,12})?\\?["'`*\]]{0,2}[ \t]{0,20}(?:=>|:=|[:=](?![:=]))\*{0,2}[ \t]{0,20}/;
const IS = /(?: (?:for|of|to|on) [^\n:=]{1,40}?)?(?: (?:is|was|to|as)(?: now)?:?|:)? \*{0,2}/;
const KOREAN_IS = /(?:[은는이가을를]| ?값은)? ?[:=]? ?\*{0,2}/;

const QUOTED = /"[^"\n]{1,500}"|'[^'\n]{1,500}'|`[^`\n]{1,500}`/;
const VALUE = anyOf(QUOTED, /\\?["'`]?[^\s"'`\\]{1,4096}/);
/** Ends before a Korean particle, and before the punctuation of its sentence. */
const VALUE_IN_PROSE = anyOf(QUOTED, /[^\s"'`\\가-힣]{0,200}[^\s"'`\\가-힣.,:;?*)]/);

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
const ORDINARY_WORD = /(?:ed|ing|ble|ly|id|ect|ent|al|ry|ive|ty|ong|ure|ort|ess|ull|ank|eak|own|ere)$/;

const isLiteral = (value: string): boolean => !STAND_IN.test(value.slice(0, 200));
const looksRandom = (value: string): boolean =>
  /[a-z]/i.test(value) && /\d|[!@#$%^&+]|(?:[a-z][A-Z]\w{0,4}){4}/.test(value) && !/\s/.test(value);
const isEnvironmentLine = (lead: string): boolean => /^[A-Z_\d]+=$/.test(lead) && !lead.startsWith('PWD');

type Check = SecretRule['accepts'];

const assigned =
  (isSecret: Check): Check =>
  (value, context) => {
    if (value.length < 4 || !isLiteral(value)) return false;
    if (isEnvironmentLine(context.lead)) return true;
    return (context.quoted || !CODE.test(value)) && isSecret(value, context);
  };

/** A password may be any word. A key's name is also common in code and prose, so its value must look random. */
const isPassword: Check = (value, { lead, quoted }) =>
  looksRandom(value) || quoted || /^\d+$/.test(value) || lead.endsWith('=');
const isKey: Check = (value) => value.length >= 8 && (looksRandom(value) || /^[a-z]{20,8192}$/i.test(value));

const isPasswordInProse: Check = (value, { lead, quoted }) =>
  value.length >= 4 &&
  isLiteral(value) &&
  (looksRandom(value) || /^\d+$/.test(value) || (quoted && /(?:is|[은는:]) $/.test(lead)));
const isKeyInProse: Check = (value) =>
  value.length >= 12 && isLiteral(value) && !CODE.test(value) && /\d/.test(value) && looksRandom(value);

const PASSWORD_OPTION = anyOf(
  /curl [^\n]{0,200}?(?:-u|--user) ?["']?[^\s:]{1,100}:/,
  /(?:mysql|mariadb)\w{0,5} (?:[^\n]{0,200}? )?-p/,
  /(?:sshpass|docker login|mongosh)[^\n]{0,100}? -p ?|redis-cli[^\n]{0,100}? -a /,
  /--password |IDENTIFIED BY |PASSWORD (?=')/,
);

/** Written out, because V8 then finds it several times faster than with `{20}`. */
const LONG_WORD = new RegExp('[\\w.:=-]'.repeat(20));
const SAYS_PASSWORD = /pass|pw|비밀|패스워드|비번|암호/i;
const SAYS_KEY = /secret|token|credential|auth|key|토큰|시크릿|키/i;

/** In order: a secret that has a shape of its own is taken whole, before its name is looked at. */
export const SECRET_RULES: SecretRule[] = [
  rule(/PRIVATE KEY/, /(?:)/, PEM_BLOCK),
  rule(
    /^[A-Za-z\d+/]{64}/m,
    /^/,
    PEM_LINE,
    'm',
    (line) => /[a-z][A-Z]/.test(line) && /\d/.test(line) && !/\/[a-z]{4,20}\//.test(line),
  ),
  rule(LONG_WORD, /\b|\\n|_|%3D/, VENDOR_TOKEN),
  rule(/@/, /:\/\/[^\s:/@"']{0,100}:/, /[^\s/"']{1,200}(?=@[\w[\u200b])/, '', isLiteral),
  rule(/@/, /:\/\//, /\w{32,200}(?=@)/),
  rule(/hooks/, /hooks\.slack\.com\/\w{1,12}\/|discord(?:app)?\.com\/api\/webhooks\//, /[\w/-]{20,8192}/),
  rule(
    /authorization|bearer |[?&][skx]/i,
    /authorization\\?["']?[:=] ?\\?["']?(?:[a-z]{3,10} )?|bearer |[?&](?:sig|(?:x-amz-)?signature|key)=/,
    /[\w.~+/=%-]{12,8192}/,
    'i',
    (value) => isLiteral(value) && (looksRandom(value) || value.endsWith('=')),
  ),
  rule(/cookie: /i, /cookie: /, /[\w.-]{1,60}=[^\n"']{8,8192}/, 'i'),
  rule(
    /curl |-[ap]|IDENTIFIED|PASSWORD/,
    PASSWORD_OPTION,
    VALUE,
    '',
    (value) => isLiteral(value) && !value.startsWith('-'),
  ),
  rule(/_KEY=/, /_KEY=/, VALUE, '', isKeyInProse),
  rule(/<password>/i, /<password>/, /[^<\n]{4,200}(?=<)/, 'i', isLiteral),
  rule(SAYS_PASSWORD, inOrder(anyOf(PASSWORD_WORD), ASSIGNS), VALUE, 'i', assigned(isPassword)),
  rule(SAYS_KEY, inOrder(anyOf(KEY_WORD), ASSIGNS), VALUE, 'i', assigned(isKey)),
  rule(
    SAYS_PASSWORD,
    anyOf(inOrder(/pass(?:word|phrase)/, IS), inOrder(KOREAN_PASSWORD_WORD, KOREAN_IS)),
    VALUE_IN_PROSE,
    'i',
    isPasswordInProse,
  ),
  rule(
    SAYS_KEY,
    anyOf(inOrder(anyOf(KEY_WORD), IS), inOrder(anyOf(KOREAN_KEY_WORD), KOREAN_IS)),
    VALUE_IN_PROSE,
    'i',
    isKeyInProse,
  ),
  // A plain word is taken for a password only where it ends the statement.
  rule(
    SAYS_PASSWORD,
    anyOf(/password(?::| is) /, inOrder(KOREAN_PASSWORD_WORD, /[은는:] /)),
    /[a-z][a-z-]{3,60}(?=\.?$| ?(?:입니다|이?야|이에요|예요|이고|임))/,
    'im',
    (word) => isLiteral(word) && !ORDINARY_WORD.test(word),
  ),
];
