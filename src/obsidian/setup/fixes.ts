// Leads from the code of a failure to the field or the screen that fixes it.
import { SecretComponent, Setting } from 'obsidian';
import type { Config, Settings } from '../../machine/config';
import { configure, openMachine } from '../../machine/machine';
import { parseSetting } from '../../machine/settings';
import { distilNow } from '../actions/distil';
import { t } from '../strings';
import { attempt } from '../ui/elements';
import type { Services } from '../work/services';
import { askToConnect } from './connect-dialog';
import { askForRemote } from './remote-dialog';

export type Fix = [label: string, run: (services: Services) => unknown];

function askForKey(services: Services): void {
  const { app, connection, dialogs } = services;
  let { secretName } = connection;
  dialogs.ask({
    title: t.settings.key.name,
    action: t.fixes.saveAndRetry,
    draw(content) {
      new Setting(content)
        .setName(t.settings.key.name)
        .setDesc(t.settings.key.desc)
        .addComponent((el) =>
          new SecretComponent(app, el).setValue(secretName).onChange((name) => (secretName = name ?? '')),
        );
    },
    submit() {
      connection.secretName = secretName;
      attempt(() => distilNow(services));
    },
  });
}

function changing(label: string, keysFor: (config: Config) => (keyof Settings)[]): Fix {
  const ask = (services: Services): void => {
    const { config } = openMachine();
    const typed = new Map(keysFor(config).map((key) => [key, String(config[key])]));
    services.dialogs.ask({
      title: label.replace('…', ''),
      action: t.fixes.saveAndRetry,
      draw(content) {
        for (const [key, value] of typed) {
          new Setting(content)
            .setName(t.settings[key].name)
            .setDesc(t.settings[key].desc)
            .addText((input) => input.setValue(value).onChange((text) => typed.set(key, text)));
        }
      },
      submit() {
        const changes = [...typed].filter(([key, text]) => text !== String(config[key]));
        for (const change of changes.map(([key, text]) => parseSetting(key, text))) configure(openMachine(), change);
        attempt(() => distilNow(services));
      },
    });
  };
  return [label, ask];
}

const models = ({ backend }: Config): (keyof Settings)[] =>
  backend === 'local' ? ['localModel', 'localContextTokens'] : ['extractModel', 'triageModel'];

const FIXED_BY_CONNECTING = [
  ...['no-client', 'no-login-token', 'route-changed', 'route-unsupported', 'tool-moved', 'digests-not-loaded'],
  ...['plugin-missing', 'plugin-errors', 'hook-missing', 'hook-broken', 'hook-version', 'server-missing'],
  ...['server-broken', 'not-connected', 'vault-missing', 'codex-hooks-missing', 'codex-server-missing'],
];

const FIXES: [codes: string[], Fix][] = [
  [
    ['no-key', 'bad-key'],
    [t.fixes.key, askForKey],
  ],
  [['cap'], changing(t.fixes.cap, () => ['dailyBudget'])],
  [['timeout'], changing(t.fixes.timeLimit, () => ['timeoutSeconds'])],
  [['no-model', 'rejected', 'too-long', 'bad-reply'], changing(t.fixes.models, models)],
  [['git-failed'], [t.fixes.remote, askForRemote]],
  [FIXED_BY_CONNECTING, [t.fixes.reconnect, askToConnect]],
];

/** None where the fix lies outside Obsidian, or is to wait. */
export const fixesFor = (code = ''): Fix[] => FIXES.filter(([codes]) => codes.includes(code)).map(([, fix]) => fix);
