// Passwords that are known by their place in a command, or in a file that has no names.
import { anyOf, rule, type ValueCheck, type RuleGroup } from './rule';
import { isLiteral, QUOTED_VALUE, VALUE } from './values';

const isArgument: ValueCheck = (value) => isLiteral(value) && !/^[-/*|]|^\$\w+$/.test(value);

const UNIX_OPTION = anyOf(
  /curl [^\n]{0,200}?(?:-u|--user) ?["']?[^\s:]{1,100}:/,
  /(?:mysql|mariadb)\w{0,5} (?:[^\n]{0,200}? )?-p/,
  /(?:sshpass|(?:docker|podman|az) login|mongosh)[^\n]{0,100}? -p ?|redis-cli[^\n]{0,100}? -a /,
  /(?:sqlcmd|unzip)[^\n]{0,100}? -P ?| -(?:-password |-passphrase |storepass |keypass |pass(?:in|out)? pass:)/,
);

const WORD = /(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"']{1,200})/.source;
const SECRET_NAME = /["']?[\w:.-]{0,80}(?:pass(?:word|wd|phrase)?|pwd|secret|token|key)["']?/.source;

const WINDOWS_OPTION = anyOf(
  /ConvertTo-SecureString(?: -(?:AsPlainText|Force|String)){0,3} (?=["']|\S{1,200} -(?:AsPlain|Force))/,
  new RegExp(`(?:user-secrets set|\\bsetx(?: /m)?) ${SECRET_NAME} `),
  new RegExp(`\\bnet(?:\\.exe)? user ${WORD} (?=${WORD}(?: /| ?$|[;&|\`]))`),
  new RegExp(`\\bnet(?:\\.exe)? use [^\\n]{0,200}?(?:/u(?:ser)?:${WORD} |\\\\\\\\\\S{1,200} (?=${WORD} /u))`),
  new RegExp(`NetworkCredential\\]?(?:::new)? ?\\(${WORD}, ?(?=["'])`),
  /\bcmdkey\b[^\n]{0,200}? \/pass:|\bschtasks\b[^\n]{0,300}? \/r?p |\bsigntool\b[^\n]{0,300}? \/p /,
  /\b(?:psexec(?:64)?|certutil)\b[^\n]{0,200}? -p |\b(?:plink|pscp|putty)\b[^\n]{0,200}? -pw /,
  /\bnetsh wlan [^\n]{0,200}? key(?:Material)?=(?!clear\b)/,
  /\bsc(?:\.exe)? (?:create|config) [^\n]{0,300}? password= | -\w{0,30}(?:Password|Passphrase|ClientSecret) (?=["'])/,
);

export const IN_COMMANDS: RuleGroup[] = [
  {
    hint: / -(?:[aPpu]|-user|-pass|storepass|keypass)/,
    rules: [rule(UNIX_OPTION, VALUE, '', (value) => isLiteral(value) && !value.startsWith('-'))],
  },
  {
    hint: /SecureString|user-secrets|setx |net(?:\.exe)? use|NetworkCred|cmdkey|schtasks|signtool|psexec|certutil|netsh|-pw |password= |(?:password|passphrase|secret) ["']/i,
    rules: [
      rule(WINDOWS_OPTION, VALUE, 'im', isArgument),
      rule(/(?:)/, new RegExp(`${QUOTED_VALUE.source}(?= ?\\| ?ConvertTo-SecureString)`), 'i', isArgument),
    ],
  },
  {
    // A line of .pgpass: host, port, database, user and password.
    hint: /:(?:\d{4,5}|\*):[\w*]/,
    rules: [
      rule(
        /(?<![^\s"'`→])(?:\*|[\w.-]{1,200}):(?:\d{4,5}|\*):(?:\*|[a-z_][\w-]{0,62}):(?:\*|[a-z_][\w.@-]{0,62}):/,
        /[^\s"'`]{3,200}(?=$|["'`]| >)/,
        'im',
        // A search prints a file's name and a line's number in the same way.
        (value, { lead }) => isLiteral(value) && !/^[^:]*\.(?:[cm]?[jt]sx?|go|py|rb|md|txt|log|json|ya?ml):/.test(lead),
      ),
    ],
  },
];
