import fs from 'node:fs';
import path from 'node:path';
import claudePlugin from 'casebook:claude-plugin';
import { Notice, SecretComponent, Setting } from 'obsidian';
import { isPaused } from '../../capture/privacy/consent';
import type { Backend } from '../../machine/config';
import { configure, openMachine, type Env } from '../../machine/machine';
import { pinPayer } from '../../models/payer';
import { dollars } from '../../models/prices';
import { SETUPS } from '../../setup/agents';
import { connect, planConnection } from '../../setup/connect';
import { readShellRoute } from '../../setup/shell-env';
import { findTools, type ToolName, type Tools } from '../../setup/tools';
import { usedProjects } from '../../setup/used-projects';
import { FOLDER } from '../../vault/folder';
import { ensureLessonsBase, LESSONS_BASE } from '../actions/lessons-base';
import { isRawHidden, setRawHidden } from '../platform/search-exclusion';
import { openSidebar } from '../sidebar/open';
import { explain, t, worded } from '../strings';
import type { Dialog } from '../ui/dialogs';
import { attempt, prose, redraw } from '../ui/elements';
import type { Services } from '../work/services';
import { askToBackfill } from './backfill-dialog';
import { RecordedProjects } from './recorded-projects';

const TOOL_NAMES: Record<ToolName, string> = { claude: 'Claude Code', node: 'Node' };

/** The first-run screen. It changes its own copy of the configuration, and writes nothing before the click. */
class ConnectForm {
  private readonly machine = openMachine();
  private readonly isFirst: boolean;
  private tools: Tools = { problems: [] };
  private shellRoute: Env = {};
  private backend: Backend = this.machine.config.backend;
  private localEndpoint = this.backend === 'local' ? this.machine.config.endpoint : '';
  private readonly recorded = new RecordedProjects(this.machine);
  private readonly agents = { codex: SETUPS.codex.isChosen(this.machine) };
  private hideRaw: boolean;
  private secretName: string;

  constructor(private readonly services: Services) {
    this.isFirst = !services.connection.isHere(this.machine);
    // A vault that was connected before keeps what was chosen then.
    const isNew = this.isFirst && !fs.existsSync(path.join(services.connection.vaultPath, FOLDER, 'records'));
    this.hideRaw = isNew || isRawHidden(services.app);
    this.secretName = services.connection.secretName;
  }

  async open(content: HTMLElement, dialog: Dialog): Promise<void> {
    dialog.setReady(false);
    content.replaceChildren(createDiv({ cls: 'pane-empty', text: t.connect.looking }));
    [this.tools, this.recorded.known, this.shellRoute] = await Promise.all([
      findTools(this.machine),
      usedProjects(this.machine),
      readShellRoute(this.machine),
    ]);
    if (!this.machine.config.device && !this.tools.claude) this.backend = 'api';
    this.draw(content, dialog);
  }

  private draw(content: HTMLElement, dialog: Dialog): void {
    const { vault } = this.machine.config;
    redraw(content, () => {
      prose(content, t.connect.intro, 'casebook-intro');
      if (vault && this.isFirst) prose(content, t.connect.switching(vault), 'casebook-warning');
      for (const name of ['claude', 'node'] as const) {
        this.drawTool(content, name, () => dialog.tryTo(() => this.open(content, dialog)));
      }
      this.drawCodex(content, () => this.draw(content, dialog));
      this.drawPayer(content, () => this.draw(content, dialog));
      this.recorded.draw(content, dialog);
      this.drawPrivacy(content);

      new Setting(content).setName(t.connect.files).setDesc(t.connect.filesHelp);
      content.createEl('pre', { cls: 'casebook-code', text: this.plannedFiles().join('\n') });
    });
    dialog.setReady(Boolean(this.tools.node && (this.tools.claude ?? this.backend !== 'cli')));
  }

  /** Those of the connection itself, and those that the plugin's first round adds. */
  private plannedFiles(): string[] {
    const vault = this.services.connection.vaultPath;
    const ownFiles = [this.machine.home, ...['records', LESSONS_BASE].map((name) => path.join(vault, FOLDER, name))];
    return [...new Set([...planConnection(this.machine, { vault, agents: this.agents }), ...ownFiles])].sort();
  }

  private drawTool(content: HTMLElement, name: ToolName, lookAgain: () => unknown): void {
    const setting = new Setting(content).setName(TOOL_NAMES[name]);
    const found = this.tools[name];
    if (found) return void setting.setDesc(`${found.version} · ${found.path}`);
    const code = this.tools.problems.find(({ tool }) => tool === name)?.code ?? 'missing';
    setting.setDesc(`${t.connect.toolProblems[code](TOOL_NAMES[name])} ${t.connect.toolFixes[name]}`);
    setting.descEl.addClass('casebook-error');
    setting
      .addText((input) =>
        input
          .setPlaceholder(t.connect.toolPath)
          .setValue(this.machine.config[`${name}Path`])
          .onChange((typed) => (this.machine.config[`${name}Path`] = typed.trim())),
      )
      .addButton((button) => button.setButtonText(t.connect.lookAgain).onClick(lookAgain));
  }

  private drawCodex(content: HTMLElement, changed: () => void): void {
    if (!this.agents.codex && !SETUPS.codex.isFound(this.machine)) return;
    new Setting(content)
      .setName('Codex')
      .setDesc(t.connect.codexHelp)
      .addToggle((toggle) =>
        toggle.setValue(this.agents.codex).onChange((isOn) => {
          this.agents.codex = isOn;
          changed();
        }),
      );
  }

  private get endpoint(): string | undefined {
    return this.backend === 'local' ? this.localEndpoint : undefined;
  }

  private whoPays(): string {
    const { config } = this.machine;
    try {
      const pinned = {
        ...config,
        ...pinPayer(this.machine, this.backend, { endpoint: this.endpoint, shellRoute: this.shellRoute }),
      };
      return `${t.payer(pinned)} ${pinned.payer === 'nobody' ? '' : t.connect.cap(dollars(config.dailyBudget))}`;
    } catch (error) {
      return explain(error);
    }
  }

  private drawPayer(content: HTMLElement, changed: () => void): void {
    const { app } = this.services;
    const { config } = this.machine;
    const payer = new Setting(content).setName(t.connect.payer).setDesc(this.whoPays());
    payer.addDropdown((menu) => {
      menu.selectEl.setAttr('aria-label', t.connect.payer);
      menu.addOptions(t.backends).setValue(this.backend);
      menu.onChange((backend) => {
        this.backend = backend as Backend;
        changed();
      });
    });
    if (this.backend === 'api' || (this.backend === config.backend && config.payer === 'key')) {
      new Setting(content)
        .setName(t.settings.key.name)
        .setDesc(t.settings.key.desc)
        .addComponent((el) =>
          new SecretComponent(app, el).setValue(this.secretName).onChange((name) => (this.secretName = name ?? '')),
        );
    }
    if (this.backend !== 'local') return;
    new Setting(content)
      .setName(t.connect.endpoint)
      .setDesc(t.connect.endpointHelp)
      .addText((input) =>
        input.setValue(this.localEndpoint).onChange((typed) => {
          this.localEndpoint = typed.trim();
          payer.setDesc(this.whoPays());
        }),
      );
    new Setting(content)
      .setName(t.settings.localModel.name)
      .setDesc(t.settings.localModel.desc)
      .addText((input) => input.setValue(config.localModel).onChange((typed) => (config.localModel = typed.trim())));
  }

  private drawPrivacy(content: HTMLElement): void {
    new Setting(content).setName(t.connect.synced).setDesc(t.connect.syncedHelp);
    new Setting(content)
      .setName(t.settings.hideRaw.name)
      .setDesc(t.settings.hideRaw.desc)
      .addToggle((toggle) => toggle.setValue(this.hideRaw).onChange((hide) => (this.hideRaw = hide)));
  }

  async submit(): Promise<void> {
    const { services, backend, endpoint, tools, shellRoute, agents } = this;
    const { app, connection, refresher } = services;
    const machine = openMachine();
    // The exclusions come first, so that no session starts between the hook and them.
    configure(machine, { exclude: this.recorded.exclude, localModel: this.machine.config.localModel });
    const [nodePath = '', claudePath] = [tools.node?.path, tools.claude?.path];
    const vault = connection.vaultPath;
    const warnings = connect(machine, {
      vault,
      backend,
      endpoint,
      shellRoute,
      claudePlugin,
      nodePath,
      claudePath,
      agents,
    });
    connection.secretName = this.secretName;
    for (const warning of warnings) new Notice(worded(warning), 0);
    await ensureLessonsBase(connection.vaultFolder());
    attempt(() => setRawHidden(app, this.hideRaw));
    new Notice(isPaused(machine) ? t.connect.donePaused : t.connect.done);
    attempt(async () => {
      await openSidebar(app);
      await refresher.flush();
      if (this.isFirst) await askToBackfill(services, { unasked: true });
    });
  }
}

export function askToConnect(services: Services): void {
  const form = new ConnectForm(services);
  services.dialogs.ask({
    title: t.connect.title,
    action: t.connect.action,
    wide: true,
    draw: (content, dialog) => form.open(content, dialog),
    submit: () => form.submit(),
  });
}
