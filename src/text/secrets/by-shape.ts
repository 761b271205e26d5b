// Secrets that show what they are.
import { anyOf, inOrder, rule, type Check, type RuleGroup } from './rule';
import { isGenerated, isLiteral } from './values';

const VENDOR_TOKEN = anyOf(
  /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,8192}/, // Anthropic, OpenAI and their imitators
  /(?:gh[pousr]|npm|hf|gsk|r8|whsec|sbp|shp(?:at|ss|ca|pa)|do[opr]_v1|lin_api|ntn|secret|rubygems)_[A-Za-z\d]{24,8192}/,
  /(?:github_pat|[sr]k_(?:live|test)|sb_secret|dckr_pat|sntry[su]|glsa|figd|pscale_(?:tkn|pw)|lsv2)_[\w-]{16,8192}/,
  /(?:gl(?:pat|ptt|rt|dt)|xox[abeoprs]|xapp|GOCSPX|PMAK|NRAK|sq0(?:atp|csp)|tskey|xkeysib|AGE-SECRET-KEY)-[\w-]{16,8192}/,
  /(?:xai|pplx|tvly|nvapi)-(?=[\w-]{0,30}[A-Z])[\w-]{24,8192}|pypi-AgE[\w-]{20,8192}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{30,8192}|ya29\.[\w.-]{20,8192}|1\/\/0[\w-]{40,8192}/, // Google
  /(?:SG|hv[sb]|dp\.(?:pt|st))\.(?=[\w-]{0,22}[\d.])[\w.-]{32,8192}/, // SendGrid, Vault, Doppler
  /(?:SK|key-|dapi)[a-f\d]{32}\b/, // Twilio, Mailgun, Databricks
  /ATATT[\w=-]{30,8192}|pat[A-Za-z\d]{14}\.[a-f\d]{64}/, // Atlassian, Airtable
  /eyJ[\w-]{8,2000}\.[\w.-]{8,8192}/, // JWT
  /(?:bot)?\d{8,10}:AA[\w-]{30,8192}/, // Telegram
  /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,8192}/, // Discord
);

const PEM_BLOCK = inOrder(
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----/,
  anyOf(/(?:[^-]|-(?!----)){0,16000}-----END [A-Z\d ]{1,50}-----/, /(?:(?:\s|\\[rn]){1,20}[\w+/=]{16,200}){1,200}/),
);

const WEBHOOK = /hooks\.slack\.com\/\w{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/\w{1,12}\//;

/** Written out, because V8 then finds it several times faster than with `{20}`. */
const LONG_WORD = new RegExp('[\\w.:=-]'.repeat(20));

export const BY_SHAPE: RuleGroup[] = [
  { hint: /PRIVATE KEY/, rules: [rule(/(?:)/, PEM_BLOCK)] },
  { hint: LONG_WORD, rules: [rule(/\b|\\n|_|%3D/, VENDOR_TOKEN)] },
  { hint: /hook/, rules: [rule(WEBHOOK, /[\w/@-]{20,8192}/)] },
  {
    hint: /@/,
    rules: [
      // Digits and a slash after the colon are a port and a path.
      rule(
        /:\/\/[^\s:/"']{0,100}:(?!\d{1,5}\/|[\\/])/,
        /[^\s"'@]{0,200}@?[^\s"'/]{0,200}(?=@[\w[\u200b])/,
        '',
        isLiteral,
      ),
      rule(/:\/\//, /\w{32,200}(?=@)/),
    ],
  },
];

/** Shorter random words are mostly the identifiers of requests and records, and longer ones encoded data. */
const UNNAMED_KEY = { shortest: 32, longest: 128 };
const NAMES_A_KEY = /(?:key|token|secret|auth\b|credential|pass|salt|signature|appid|_pat\b|키|토큰|시크릿)[^]{0,24}$/i;
const NAMES_SOMETHING_PUBLIC =
  /(?:id|hash|sha\d*|h1|sum|digest|integrity|fingerprint|nonce|etag|address|base64|ssh-\w+|pub(?:lic|lishable)?[ _-]?(?:key)?)s?(?: is)?\W{0,6}$/i;

const isRandomKey: Check = (value, { before }) => {
  if (!isGenerated(value)) return /^[a-f\d]{32}$/.test(value) && NAMES_A_KEY.test(before);
  const isSession = /(?:session_?|\bs)id\W{0,6}$/i.test(before);
  if (/^(?:sha\d+-|pk_|\/[a-z]{3,10}\/)/.test(value) || (NAMES_SOMETHING_PUBLIC.test(before) && !isSession))
    return false;
  return (value.length >= UNNAMED_KEY.shortest && value.length <= UNNAMED_KEY.longest) || NAMES_A_KEY.test(before);
};

/** The key of any vendor, and a line of a private key that `tail` or `grep` took out of its block. Not a part of an address. */
export const RANDOM_WORDS: RuleGroup = {
  hint: /\d[A-Z]|[A-Z]\d|\d[a-f][a-f\d]{14}/,
  rules: [rule(/(?<![\w+/~.%#-]|#!)/, /(?=[A-Za-z_+/~-]{0,64}\d)[\w+/~-]{16,8192}={0,2}/, '', isRandomKey)],
};
