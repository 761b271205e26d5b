import {
  PluginSettingTab,
  type Plugin,
  type SettingControl,
  type SettingDefinition,
  type SettingDefinitionItem,
} from 'obsidian';
import { chosenDevice } from '../../distill/queue/devices';
import { DEFAULT_SETTINGS, type Backend, type Settings } from '../../machine/config';
import { configure, openMachine } from '../../machine/machine';
import { parseSetting } from '../../machine/settings';
import { askToTakeOver } from '../actions/distil';
import { isRawHidden, setRawHidden } from '../platform/search-exclusion';
import { explain, t } from '../strings';
import { attempt, button } from '../ui/elements';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';
import { askToConnect } from './connect-dialog';
import { askToDisconnect } from './disconnect-dialog';
import { askForRemote } from './remote-dialog';

function problemWith(key: string, value: unknown): string | undefined {
  try {
    parseSetting(key, String(value));
    return undefined;
  } catch (error) {
    return explain(error);
  }
}

function controlFor(key: keyof Settings): SettingControl {
  const fallback = DEFAULT_SETTINGS[key];
  const validate = (value: unknown): string | undefined => problemWith(key, value);
  if (key === 'language') return { type: 'dropdown', key, options: t.settings.languages };
  if (Array.isArray(fallback)) return { type: 'textarea', key, rows: 3, validate };
  if (typeof fallback === 'boolean') return { type: 'toggle', key };
  return typeof fallback === 'number'
    ? { type: 'number', key, min: 0, step: 'any', validate }
    : { type: 'text', key, validate };
}

const setting = (key: keyof Settings, visible = true): SettingDefinition => ({
  ...t.settings[key],
  visible,
  control: controlFor(key),
});

function withButtons(name: string, desc: string, buttons: Record<string, () => unknown>): SettingDefinition {
  return {
    name,
    desc,
    render({ controlEl }) {
      for (const [label, action] of Object.entries(buttons)) button(controlEl, label, action);
    },
  };
}

/** Every value is this machine's: it lives where the hook and the command line read it, and never in `data.json`. */
export class SettingsTab extends PluginSettingTab {
  override icon = 'book-marked';
  private shown = '';

  constructor(
    plugin: Plugin,
    private readonly services: Services,
  ) {
    super(plugin.app, plugin);
    plugin.registerEvent(services.overview.on('change', () => this.updateIfChanged()));
  }

  /** Obsidian calls this while the plugin loads, so it goes by the snapshot, which is empty until then. */
  override getSettingDefinitions(): SettingDefinitionItem[] {
    const { snapshot } = this.services.overview;
    const ready = snapshot.state === 'ready' ? snapshot : undefined;
    const config = ready?.noteStore.vaultFolder.machine.config;
    const uses = (...backends: Backend[]): boolean => backends.includes(config?.backend ?? 'cli');
    const group = (heading: string, items: SettingDefinition[]): SettingDefinitionItem => {
      return { type: 'group', heading, items, visible: snapshot.state !== 'broken' };
    };
    return [
      { type: 'group', items: ready ? this.connectedRows(ready) : [this.unconnectedRow()] },
      group(t.settings.groups.distilling, [
        { ...t.settings.key, visible: config?.payer === 'key', control: { type: 'secret', key: 'secretName' } },
        setting('dailyBudget', uses('cli', 'api')),
        setting('extractModel', uses('cli', 'api')),
        setting('triage'),
        setting('triageModel', uses('cli', 'api')),
        setting('localModel', uses('local')),
        setting('localContextTokens', uses('local')),
        setting('timeoutSeconds'),
        setting('language'),
      ]),
      group(t.settings.groups.capture, [
        ...(['exclude', 'allow', 'savePhrases', 'quietMinutes', 'promptLog', 'expireSlicesDays'] as const).map((key) =>
          setting(key),
        ),
        { ...t.settings.hideRaw, control: { type: 'toggle', key: 'hideRaw' } },
      ]),
      ...(ready ? [group(t.settings.groups.sync, this.syncRows(ready))] : []),
    ];
  }

  override getControlValue(key: string): unknown {
    if (key === 'secretName') return this.services.connection.secretName;
    if (key === 'hideRaw') return isRawHidden(this.app);
    const value = openMachine().config[key as keyof Settings];
    return Array.isArray(value) ? value.join('\n') : value;
  }

  override setControlValue(key: string, value: unknown): void {
    attempt(() => {
      if (key === 'secretName') this.services.connection.secretName = value as string | null;
      else if (key === 'hideRaw') setRawHidden(this.app, Boolean(value));
      else configure(openMachine(), parseSetting(key, String(value), { oneALine: true }));
      return this.services.overview.refresh();
    });
  }

  /** Drawing again for no reason would take the cursor out of the field that is being typed in. */
  private updateIfChanged(): void {
    const rows = JSON.stringify(this.getSettingDefinitions());
    if (rows !== this.shown) this.update();
    this.shown = rows;
  }

  private unconnectedRow(): SettingDefinition {
    const { snapshot } = this.services.overview;
    const desc = 'message' in snapshot ? snapshot.message : t.loading;
    return withButtons(t.settings.connection, desc, { [t.connect.open]: () => askToConnect(this.services) });
  }

  private connectedRows({ noteStore }: Ready): SettingDefinition[] {
    const { services } = this;
    const { config } = noteStore.vaultFolder.machine;
    return [
      withButtons(t.settings.connection, t.connection.here(config.vault), {
        [t.connect.disconnect]: () => askToDisconnect(services),
      }),
      withButtons(t.connect.payer, t.payer(config), { [t.change]: () => askToConnect(services) }),
    ];
  }

  private syncRows({ noteStore: { vaultFolder } }: Ready): SettingDefinition[] {
    const { services } = this;
    const { device, remote } = vaultFolder.machine.config;
    const isChosen = (chosenDevice(vaultFolder) ?? device) === device;
    return [
      isChosen
        ? { name: t.settings.device, desc: t.settings.deviceHere }
        : withButtons(t.settings.device, t.settings.deviceOther, {
            [t.takeOver.action]: () => askToTakeOver(services),
          }),
      withButtons(t.settings.remote.name, remote || t.settings.remote.desc, {
        [t.change]: () => askForRemote(services),
      }),
      setting('syncRaw', remote !== ''),
    ];
  }
}
