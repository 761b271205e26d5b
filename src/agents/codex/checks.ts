// Whether Codex will run what was installed for it. The hook's and the server's own files are checked with Claude Code.
import fs from 'node:fs';
import { readText } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { failed, ok, warning, type CheckResult } from '../../setup/checks/check';
import { fieldsOf, stringOf } from '../../text/fields';
import { readToml, valueAt } from './config-toml';
import { installedHooks } from './hooks-json';
import { filesIn, isOurServer, readReceipt, SERVER_KEYS, TRUST_ADVICE } from './install';

const RECONNECT = 'Run `casebook init --agent codex`.';

export function checkCodex(machine: Machine): CheckResult {
  const { hooks: file, config: configFile } = filesIn(machine.config.codexDir);
  const config = readToml(configFile, readText(configFile) ?? '');
  const hooks = installedHooks(file, readText(file) ?? '');
  if (hooks.some(({ command }) => !command)) {
    return failed('codex-hooks-missing', `${file} is damaged or lacks Casebook's hooks. ${RECONNECT}`, { file });
  }
  const features = fieldsOf(config.features);
  if ((features.hooks ?? features.codex_hooks) === false) {
    const detail = `Hooks are turned off under [features] in ${configFile}, so nothing is captured or recalled. Remove that line.`;
    return failed('codex-hooks-off', detail, { file: configFile });
  }
  const outdated = readReceipt(machine)?.outdated ?? [];
  const idle = hooks.filter(({ stateKeys }) => {
    const { trusted_hash: hash, enabled } = fieldsOf(valueAt(config, stateKeys));
    return !hash || outdated.includes(stringOf(hash)) || enabled === false;
  });
  if (idle.length > 0) {
    const events = idle.map(({ event }) => event).join(', ');
    return failed('codex-untrusted', `Not trusted, or turned off: ${events}. ${TRUST_ADVICE}`, { events });
  }
  const server = fieldsOf(valueAt(config, SERVER_KEYS));
  const script = stringOf([server.args].flat().at(-2));
  if (!isOurServer(server) || server.enabled === false || !fs.existsSync(script)) {
    const detail = `Codex lacks Casebook's tools. Remove any [mcp_servers.casebook] from ${configFile}. ${RECONNECT}`;
    return warning('codex-server-missing', detail, { file: configFile });
  }
  return ok('codex-trusted', `The hooks in ${file} are trusted.`, { file });
}
