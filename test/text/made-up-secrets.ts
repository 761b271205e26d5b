import { createHash } from 'node:crypto';

/** Built at run time, so that no secret scanner takes this file for a leak. */
function random(seed, length, alphabet = 'abcdefghijkmnopqrstuvwyzABCDEFGHJKLMNPQRSTUVWYZ0123456789') {
  const bytes = createHash('shake256', { outputLength: length }).update(seed).digest();
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('');
}
const HEX = '0123456789abcdef';
const UPPER = 'ABCDEFGHJKLMNPQRSTUVWYZ234567';

const shape = (name, around, length = 24, alphabet = undefined) => {
  const secret = random(name, length, alphabet);
  return { name, secret, text: around.replace('§', secret) };
};
const exactly = (name, around, secret) => ({ name, secret, text: around.replace('§', () => secret) });
const pem = (kind, edge) => `-----${edge} ${kind} KEY-----`;

/** `secret` is the part of `text` that must not survive. */
export const SECRETS = [
  shape('Anthropic key', 'sk-ant-api03-§', 90),
  shape('Anthropic OAuth token', 'sk-ant-oat01-§', 90),
  shape('OpenAI key', 'sk-§', 48),
  shape('OpenAI project key', 'sk-proj-§', 80),
  shape('GitHub token', 'ghp_§', 36),
  shape('GitHub app token', 'ghs_§', 36),
  shape('GitHub fine-grained token', 'github_pat_§', 82),
  shape('GitLab token', 'glpat-§', 20),
  shape('AWS access key', 'AKIA§', 16, UPPER),
  shape('AWS secret key', 'aws_secret_access_key = §', 40),
  shape('Google key', 'AIza§', 35),
  shape('Google OAuth token', 'ya29.§', 60),
  shape('Google client secret', 'GOCSPX-§', 28),
  shape('Slack token', 'xoxb-1234-5678-§'),
  shape('Slack webhook', 'https://hooks.slack.com/services/T01/B02/§'),
  shape('Discord webhook', 'https://discord.com/api/webhooks/1234/§', 60),
  shape('Stripe key', 'sk_live_§'),
  shape('Stripe webhook secret', 'whsec_§', 32),
  shape('npm token', 'npm_§', 36),
  shape('PyPI token', 'pypi-AgE§', 60),
  shape('Hugging Face token', 'hf_§', 34),
  shape('SendGrid key', 'SG.abcdefghijklmnopqrstuv.§', 43),
  shape('Twilio key', 'SK§', 32, HEX),
  shape('Shopify token', 'shpat_§', 32, HEX),
  shape('DigitalOcean token', 'dop_v1_§', 64, HEX),
  shape('Vault token', 'hvs.§', 40),
  shape('Telegram bot token', 'https://api.telegram.org/bot123456789:AA§/getMe', 33),
  shape('Azure storage key', 'AccountName=demo;AccountKey=§==;EndpointSuffix=example.net', 86),
  shape('signed address', 'https://example.com/file?sv=2024&sig=§', 44),
  shape('JWT', 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§', 43),
  shape('PEM block', `${pem('RSA PRIVATE', 'BEGIN')}\n§\nAbc=\n${pem('RSA PRIVATE', 'END')}`, 64),
  shape('PEM block without its end', `${pem('OPENSSH PRIVATE', 'BEGIN')}\n§`, 70),
  shape('PEM block without its beginning', `\n§\nAbcd12==\n${pem('PRIVATE', 'END')}`, 64),
  shape('PEM block in JSON', `"pem": "${pem('PRIVATE', 'BEGIN')}\\n§\\n${pem('PRIVATE', 'END')}\\n"`, 64),
  shape('database address', 'postgres://app:§@db.example.com:5432/app', 12),
  exactly('address with @ in its password', 'mysql://root:§@db.example.com/app', 'p@ssW0rd!x'),
  shape('address without a user', 'redis://:§@cache.example.com', 12),
  shape('token as the user of an address', 'https://§@git.example.com/a/b.git', 40, HEX),
  shape('query string', 'https://example.com/v1?page=2&access_token=§'),
  exactly('.env password', 'DB_PASSWORD=§', 'marmalade'),
  exactly('.env value with spaces', 'SMTP_PASS="§"', 'blue heron at noon'),
  shape('.env key', 'export MAPS_KEY=§'),
  shape('.env secret', "JWT_SECRET='§'", 32, HEX),
  shape('.npmrc', '//registry.example.com/:_authToken=§'),
  shape('JSON', '{"client_secret": "§"}'),
  shape('JSON inside JSON', '{\\"apiKey\\":\\"§\\"}'),
  exactly('YAML', 'password: §', 'quokkafish'),
  exactly('XML', '<password>§</password>', 'gr4nite-owl'),
  exactly('source code', "const password = '§';", 'tangerine'),
  shape('bearer header', 'Authorization: Bearer §', 32),
  shape('basic header', "-H 'Authorization: Basic §=='", 22),
  shape('key header', 'X-Api-Key: §', 32, HEX),
  shape('cookie', 'Cookie: theme=dark; sid=§'),
  shape('curl', 'curl -s -u admin:§ https://example.com', 10),
  shape('mysql', 'mysql -u root -p§ app', 10),
  shape('sshpass', 'sshpass -p § ssh host', 10),
  shape('option', 'deploy --token §'),
  exactly('SQL', "CREATE USER app IDENTIFIED BY '§';", 'lemonade'),
  exactly('password in a sentence', 'The password for staging is §, try again.', 'Tr0ub4dor&3'),
  exactly('word as a password', 'my password is §', 'swordfish'),
  shape('key in a sentence', 'Use the API key § for now.', 32, HEX),
  exactly('password in Korean', '비밀번호는 §입니다', 'Han9ul!pass'),
  exactly('password in short Korean', 'DB 비번: §', 'qwer1234!'),
  exactly('number as a password in Korean', '암호는 §이야', '83920174'),
  exactly('word as a password in Korean', '패스워드는 §예요', 'kimchijjigae'),
  shape('key in Korean', 'API 키는 §야'),
];
