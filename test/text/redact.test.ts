import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsSecret, redact, redactNote } from '../../src/text/redact';
import { longWordsOf } from '../../src/text/secrets/long-words';
import { SECRETS } from './made-up-secrets';

test.each(SECRETS)('redacts a secret: $name', ({ text, secret }) => {
  const redacted = redact(`Look: ${text}\nand go on`);
  expect(redacted).not.toContain(secret.slice(0, 6));
  expect(redacted).not.toContain(secret.slice(-6));
  expect(redacted).toMatch(/^Look: [^]*\[REDACTED\][^]*\nand go on$/);
  expect(holdsSecret(redacted)).toBe(false);
});

test.each([
  'commit 3f786850e387550fdab836ed7e6dc881de23001b (HEAD -> main)',
  'session 123e4567-e89b-42d3-a456-426614174000',
  'sha256:\ne3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
  'git@github.com:acme/app.git and https://example.com:8443/a@b',
  'task-runner-with-a-long-name and sk-learn-is-not-a-key-at-all',
  'interface Login { password: string; token: AccessToken }',
  'const token = await fetchToken(user);',
  'client_secret: env.AUTH0_CLIENT_SECRET,',
  'GITHUB_TOKEN=$GH_TOKEN API_KEY=${{ secrets.API_KEY }} PASSWORD=<your password>',
  'postgres://app:${DB_PASSWORD}@db/app',
  'max_tokens: 4096, input_tokens=12000',
  'PWD=/home/dev/app',
  'The password is required. The token expired on Monday.',
  'The password is incorrect',
  "Unexpected token 'export'",
  'FATAL: password authentication failed for user "app"',
  '12 pass: 1432 tests',
  'mysql -u root -p app',
  'Fix the token refresh in 3f786850e387550fdab836ed7e6dc881de23001b',
  'cache key 123e4567-e89b-42d3-a456-426614174000',
  'request req_011CTq8Zr2LmX7vTn4KpW9sY failed',
  'The folder id is 1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU',
  'https://docs.example.com/d/1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU/edit#q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU',
  '"integrity": "sha512-q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU+q8Zr2LmX7v=="',
  '/var/folders/5g/w6qvhr890pxfz9sg1l0d5c0r0000gn/T',
  'func TestOpenV2PackStreamCloseClosesBody(t *testing.T)',
  'Hash the password with Argon2id, using passport@0.7.0 (login#412)',
  'MyApp-b71873c0634cc0b23605746c4f7acc4cc7eac016.zip from origin/PROJ-12/ddff7eb0cd3f2910df0eab112238eff5ac7203de',
  '/Users/kim/Devices/9D352DBB-CF6F-4745-BB45-F49F38C2EF39/data/A2CDF06A-87AB-49E0-B5B2-0DA8BA572240',
  'cache key: macOS-X64-97360b837da7bcb75c92c5fc1326dc3f79f38c5e',
  'm1n74iaq0qalszvcp1ja0hrc1skdwy3v-SDL2-2.28',
  'The login broke in 50c61f0^, and tests passed at 6bb19d98a6b8ae7cf062042277f6b22c',
  'dist/assets/index-x98fntff/v2/A1/chunk-KKhl11eL.js',
  'http://localhost:3000?email=kim@example.com',
  'http://[::1]:3000/@vite/client and http://localhost:PORT/@vite/client',
  'docker://node:20@sha256:87a22f62f804bfa90e42d62df9042b27bd3d61c20559b85d7221bcc8bab6d232',
  'userPrivateKey: Uint8Array',
  'Set TOKEN_STORE=file and PASSWORD_POLICY=strict',
  'password_encryption = scram-sha-256',
  'Password for the .p12',
  'Enter passphrase for key id_ed25519:',
  'netsh wlan show profile office key=clear',
  'set the password to required',
  'The passphrase is stored in the keychain. The password is hashed using bcrypt.',
  'My password is wrong and it fails',
  'Pwd: "C:\\Users\\kim"',
  'Pay with 4242 4242 4242 4242 at 1767225600000123, or 0.4556737586899855',
  'net user kim /delete',
  'ConvertTo-SecureString $plain -AsPlainText -Force',
  'dotnet user-secrets set "Smtp:Host" "mail.example.com"',
  '비밀번호는 bcrypt로 해싱한다. 토큰은 localStorage에 두지 않는다.',
])('leaves alone: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test.each([
  ['I changed the password to %s and it fails', 'orchid'],
  ['mein Passwort ist %s', 'Sonne42'],
  ['netsh wlan set hostednetwork ssid=lab key=%s', 'Gr4nite-lab'],
])('redacts the password in %j', (form, password) =>
  expect(redact(form.replace('%s', password))).toBe(form.replace('%s', '[REDACTED]')),
);

const HEX = '6bb19d98a6b8ae7cf062042277f6b22c';

test.each(['1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU', HEX, HEX.toUpperCase(), `0x${HEX}${HEX}`, `${HEX}ab`])(
  'takes %s in a note or a prompt for a key, with no name beside it',
  (key) => expect(redactNote(`The mirror wants ${key}.`)).toBe('The mirror wants [REDACTED].'),
);

test.each([
  "The sheet's id is 1q8Zr2LmX7vTn4KpW9sYb3HdC6fGj1AeU",
  'It broke in 3f786850e387550fdab836ed7e6dc881de23001b',
  `The checksum should be ${HEX}`,
  `${HEX}${HEX}  app.tar.gz`,
  `failed (trace_id=${HEX})`,
  `https://example.com/page/${HEX} and ${HEX}.png`,
  '0'.repeat(64),
])('leaves alone in a note or a prompt: %s', (text) => expect(redactNote(text)).toBe(text));

test('keeps the name and the quotes of what it redacts', () => {
  expect(redact('{"password": "hunter22", "user": "kim"}')).toBe('{"password": "[REDACTED]", "user": "kim"}');
});

test('finds a secret whatever lines surround it', () => {
  const line = fc.oneof(fc.string(), fc.constantFrom(...SECRETS.map(({ text }) => text)));
  fc.assert(
    fc.property(line, fc.constantFrom(...SECRETS), line, (before, { text, secret }, after) => {
      expect(redact(`${before}\n${text}\n${after}`)).not.toContain(secret);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('skips no long word', () => {
  const text = fc.array(fc.constantFrom(' ', '\n', '키', '!', '~', 'seven77', 'eight888'), { size: 'medium' });
  fc.assert(
    fc.property(text, (parts) => {
      const expected = parts.join('').match(/[!-~]{16,}/g) ?? [];
      expect(longWordsOf(parts.join(''))).toBe(expected.map((word) => `${word}\n`).join(''));
    }),
    { seed: 1 },
  );
});

test('redacts a token that runs on for ten megabytes', () => {
  expect(redact(`Bearer 1${'a'.repeat(10_000_000)}`)).toMatch(/^Bearer \[REDACTED\]/);
});
