const MARK = '[REDACTED]';

const anyOf = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`;

// Every repeat below is bounded or ends its pattern, which keeps the time linear in the length of the text.
const VENDOR_TOKEN = anyOf(
  /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/, // Anthropic, OpenAI and their imitators
  /(?:gh[pousr]|npm|hf|gsk|r8|whsec|sbp|shp(?:at|ss|ca|pa)|do[opr]_v1|lin_api|ntn|secret)_[A-Za-z\d]{24,}/,
  /(?:github_pat|[sr]k_(?:live|test)|sb_secret|dckr_pat|sntry[su]|glsa|figd|pscale_(?:tkn|pw))_[\w-]{16,}/,
  /(?:gl(?:pat|ptt|rt|dt)|xox[abeoprs]|xapp|GOCSPX|PMAK|sq0(?:atp|csp)|tskey|AGE-SECRET-KEY)-[\w-]{16,}/,
  /(?:xai|pplx|tvly|nvapi)-(?=[\w-]{0,30}[A-Z])[\w-]{24,}|pypi-AgE[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}/, // Google
  /(?:SG|hv[sb]|dp\.(?:pt|st))\.(?=[\w-]{0,20}[\d.])[\w.-]{32,}/, // SendGrid, Vault, Doppler
  /(?:SK|key-|dapi)[a-f\d]{32}\b/, // Twilio, Mailgun, Databricks
  /ATATT[\w=-]{30,}/, // Atlassian
  /eyJ[\w-]{8,2000}\.[\w.-]{8,}/, // JWT
  /(?:bot)?\d{8,10}:AA[\w-]{30,}/, // Telegram
  /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,}/, // Discord
);

const PASSWORD_WORD = /pass(?:word|wd|phrase)|[_.-](?:pass|pwd?)|\bpwd/;
const KEY_WORD =
  /secret(?:_key_base)?|token|credentials?|[_"]auth|(?:api|access|account|private|secret|signing|encryption|master|license|client|service|role|app|auth)[ _-]?key(?:-data)?/;
const KOREAN_WORD = /비밀 ?번호|패스워드|비번|암호|토큰|시크릿|(?:api|인증|비밀|액세스) ?키/;
const SECRET_WORD = anyOf(PASSWORD_WORD, KEY_WORD);
const VALUE = anyOf(/"[^"\n]{1,500}"/, /'[^'\n]{1,500}'/, /`[^`\n]{1,500}`/, /\\?["'`]?[^\s"'`\\가-힣]{1,4096}/);

/** What stands where a secret would in code and documentation: a variable, a type, a path or a placeholder. */
const STAND_IN = new RegExp(
  anyOf(
    /^(?:\$[{(]|\$[a-z_]+$|\$env:|[<{[(…]|%\w+%|\.{2,}|\*{3}|x{3}|~?\.?\/[\w.-]{1,20}\/|\w+:\/\/)/,
    /^(?:true|false|null|nil|none|undefined|string|str|number|int|bool(?:ean)?|any|unknown|required|optional)\W*$/,
    /^(?:await|new|async|function|include|omit|same-origin|write|read|inherit|bearer|basic)$/,
    /^(?:your|my)[\w-]{0,30}(?:key|token|secret|password|here)$|\.{3}$|REDACTED/,
  ),
  'i',
);
const CODE = /^[!&*]?[a-z_$][\w$]*(?:[?!]?\.[a-z_$]+)*(?:[([<]|[?!]?\.[a-z_$]+\d?[!;,)]*$)|^[a-z_]+[;,)]+$/i;
const VARIABLE = /^[A-Z]+(?:_[A-Z\d]+)+$|^[a-z_-]*(?:password|token|secret|key)$/;

const isLiteral = (value: string): boolean => !STAND_IN.test(value);
const looksRandom = (value: string): boolean =>
  /[a-z]/i.test(value) && /\d|[!@#$%^&*+]|(?:[a-z][A-Z].*){4}/.test(value.slice(0, 100));

/** A password may be any word. A key's name is also common in code and prose, so its value must look made by chance. */
function isSecretValue(value: string, lead: string, quoted: boolean): boolean {
  if (value.length < 4 || !isLiteral(value) || VARIABLE.test(value) || (!quoted && CODE.test(value))) return false;
  if (/^[^a-z]*=$/.test(lead) && !/^PWD/.test(lead)) return true;
  if (!/pass|pw|비밀 ?번호|패스워드|비번|암호/i.test(lead)) {
    return value.length >= 8 && !value.includes(' ') && (looksRandom(value) || /^[a-z]{20,}$/i.test(value));
  }
  return quoted || looksRandom(value) || /^\d+$/.test(value) || lead.endsWith('=');
}

interface Rule {
  /** Its first group is the lead, which is kept, and its second is the secret. */
  pattern: RegExp;
  accepts?: (value: string, lead: string, quoted: boolean) => boolean;
}

const rule = (lead: string, value: string, flags: string, accepts?: Rule['accepts']): Rule => ({
  pattern: new RegExp(`(${lead})(${value})`, `g${flags}`),
  accepts,
});

const NAMED_LEAD = anyOf(
  new RegExp(`${SECRET_WORD}(?:_\\w{1,12})?\\\\?["'\`*]{0,2}[ \\t]{0,20}(?:=>|:=|[:=](?![:=]))\\*{0,2}[ \\t]{0,20}`),
  new RegExp(`${SECRET_WORD}(?: (?:for|of|to|on) [^\\n:=]{1,40}?)?(?: (?:is|was|to)(?: now)?:?)? `),
  new RegExp(`${KOREAN_WORD.source}`.replace(/.+/, '(?:$&)(?:[은는이가을를]|값은)? ?[:=]? ?')),
);

const RULES: Rule[] = [
  rule(
    '',
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----(?:(?:[^-]|-(?!----)){0,16000}-----END [A-Z ]{1,50}-----|(?:(?:\s|\\[rn]){1,20}[\w+/=]{16,200}){1,200})/
      .source,
    '',
  ),
  // The body of a key whose first line was cut off, as by `tail`.
  rule('^', /[A-Za-z\d+/]{64,76}(?:\r?\n[A-Za-z\d+/=]{4,76}(?=\r?\n-----END))?$/.source, 'm', (value) =>
    /[a-z][A-Z]/.test(value) ? /\d/.test(value) && !/\/[a-z]{4,20}\//.test(value) : false,
  ),
  rule(/\b|\\n|_|%3D/.source, VENDOR_TOKEN, ''),
  rule(/:\/\/[^\s:/@"']{0,100}:/.source, /[^\s/"']{1,200}(?=@[\w[\u200b])/.source, '', isLiteral),
  rule(
    /:\/\/(?:hooks\.slack\.com\/\w{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/)?/.source,
    /(?<!\/\/)[\w/-]{20,}|\w{32,200}(?=@)/.source,
    '',
  ),
  rule(
    /authorization\\?["']?[:=] ?\\?["']?(?:[a-z]{3,10} )?|bearer |[?&](?:sig|signature|x-amz-signature|key)=/.source,
    /[\w.~+/=%-]{12,}/.source,
    'i',
    (value) => isLiteral(value) && !VARIABLE.test(value) && (looksRandom(value) || value.endsWith('=')),
  ),
  rule(/cookie: /.source, /[\w.-]{1,60}=[^\n"']{8,}/.source, 'i'),
  rule(
    /curl [^\n]{0,200}?(?:-u|--user) ?["']?[^\s:]{1,100}:|(?:mysql|mariadb)\w{0,5} [^\n]{0,200}?(?<= )-p|(?:sshpass|docker login)[^\n]{0,100}? -p ?|redis-cli[^\n]{0,100}? -a |--password |IDENTIFIED BY /
      .source,
    VALUE,
    '',
    (value) => isLiteral(value) && !value.startsWith('-'),
  ),
  rule(/_KEY=/.source, VALUE, '', (value) => value.length >= 16 && isLiteral(value) && looksRandom(value)),
  rule(NAMED_LEAD, VALUE, 'i', isSecretValue),
];

function applyRule(text: string, { pattern, accepts }: Rule): string {
  let result = '';
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, lead = '', found = ''] = match;
    const opening = /^\\?["'`]/.exec(found)?.[0] ?? '';
    const value = found.slice(opening.length, opening && found.endsWith(opening) ? -1 : undefined);
    const start = match.index + lead.length + opening.length;
    if (accepts && !accepts(value, lead, opening !== '')) {
      // What was passed over may itself hold a name and a value, as in a query string.
      pattern.lastIndex = Math.max(start, pattern.lastIndex - 200);
      continue;
    }
    result += text.slice(copied, start) + MARK;
    copied = start + value.length;
  }
  return result + text.slice(copied);
}

/** Replaces keys, tokens and passwords, and keeps their names. Call it before clipping: half a secret has no shape. */
export const redact = (text: string): string => RULES.reduce(applyRule, text);

export const holdsSecret = (text: string): boolean => redact(text) !== text;
