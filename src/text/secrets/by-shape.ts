// Secrets that show what they are.
import { anyOf, inOrder, rule, type RuleGroup } from './rule';
import { isLiteral } from './values';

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
  /eyJ(?:[A-Za-z\d]|[_-](?!eyJ)){8,2000}\.[\w.-]{8,8192}/, // JWT
  /(?:bot)?\d{8,10}:AA[\w-]{30,8192}/, // Telegram
  /[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,8192}/, // Discord
);

const PEM_BLOCK = inOrder(
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----/,
  anyOf(/(?:[^-]|-(?!----)){0,16000}-----END [A-Z\d ]{1,50}-----/, /(?:(?:\s|\\[rn]){1,20}[\w+/=]{16,200}){1,200}/),
);
/** A line of a key whose beginning was cut off, as by `tail`. */
const PEM_LINE = /[A-Za-z\d+/]{64,76}(?:\r?\n[A-Za-z\d+/=]{4,76}(?=\r?\n-----END))?$/;
const isKeyLine = (line: string): boolean =>
  /[a-z][A-Z]/.test(line) && /\d/.test(line) && !/\/[a-z]{4,20}\//.test(line);

const WEBHOOK = /hooks\.slack\.com\/\w{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/\w{1,12}\//;

/** Written out, because V8 then finds it several times faster than with `{20}`. */
const LONG_WORD = new RegExp('[\\w.:=-]'.repeat(20));

const CARD =
  /(?:(?:4\d|5[1-5]|6[025]|35|2[2-7](?=\d\d[ -]))\d\d(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?![\w-]|[. ]\d{3})/;
/** Payment providers publish these for tests. */
const TEST_CARD = /^(?:(?:42){8}|41{15}|400000|5{12}4444|378282246310005)/;

/** By the Luhn check digit. */
function isCardNumber(written: string): boolean {
  const digits = written.replace(/\D/g, '');
  const weighted = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return (
    weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0 && !TEST_CARD.test(digits)
  );
}

export const BY_SHAPE: RuleGroup[] = [
  { hint: /\d\d\d\d[ -]?\d\d\d\d\d?\d?[ -]?\d\d\d\d/, rules: [rule(/(?<![\w./-]|\d )/, CARD, '', isCardNumber)] },
  { hint: /PRIVATE KEY/, rules: [rule(/(?:)/, PEM_BLOCK)] },
  { hint: /^[A-Za-z\d+/]{64}/m, inLongWord: true, rules: [rule(/^/, PEM_LINE, 'm', isKeyLine)] },
  { hint: LONG_WORD, inLongWord: true, rules: [rule(/\b|\\n|_|%3D/, VENDOR_TOKEN)] },
  { hint: /hook/, inLongWord: true, rules: [rule(WEBHOOK, /[\w/@-]{20,8192}/)] },
  {
    hint: /@/,
    rules: [
      // Not a port with a path or a query, an IPv6 host, a package's scope or an image's digest.
      rule(
        /:\/\/[^\s:/"'[]{0,100}:(?!\d{1,5}(?:\/|\?\w{1,40}=)|[\\/])/,
        /[^\s"'@]{0,200}(?:@[^\s"'/]{0,200})?(?=@[\w[\u200b])(?!@sha256:|(?<=\/)@[\w-]{1,60}\/)/,
        '',
        isLiteral,
      ),
      rule(/:\/\//, /\w{32,200}(?=@)/),
    ],
  },
];
