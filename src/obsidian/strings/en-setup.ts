import { counted } from '../../text/shorten';

export const enSetup = {
  backends: { cli: 'Claude Code', api: 'Anthropic API key', local: 'Local model' },
  connection: {
    none: 'Casebook is not connected to Claude Code yet.',
    here: (vault: string) => `Claude Code on this device uses this vault, ${vault}.`,
    elsewhere: (vault: string) =>
      `Claude Code on this device uses another vault, ${vault}. Casebook does nothing in this one.`,
  },
  checkName: (english: string) => english,
  checks: { ok: 'Fine', warning: 'Warning', failed: 'Failed' },
  connect: {
    open: 'Connect…',
    title: 'Connect Claude Code',
    action: 'Connect',
    intro:
      'Casebook keeps what your sessions teach as notes in this vault, and brings the right one back when it matters.',
    switching: (vault: string) =>
      `Another vault is connected: ${vault}. Connecting this one takes its place. Its notes stay where they are.`,
    looking: 'Looking for Claude Code and Node…',
    lookAgain: 'Look again',
    toolPath: 'Full path',
    toolProblems: {
      missing: (tool: string) => `${tool} was not found.`,
      sandboxed: (tool: string) =>
        `Flatpak hides the system’s ${tool} from Obsidian, so it must be under your home folder.`,
      broken: (tool: string) => `${tool} was found, but does not run.`,
      'too-old': (tool: string) => `The ${tool} that was found is too old.`,
    },
    toolFixes: {
      claude: 'Install it, give its path, or distil with an API key or a local model.',
      node: 'Install Node 20 or newer from nodejs.org, or give its path.',
    },
    payer: 'Who pays',
    cap: (cap: string) => `At most ${cap} a day.`,
    endpoint: 'Endpoint',
    endpointHelp: 'An OpenAI-compatible server, such as llama.cpp, Ollama or LM Studio.',
    recorded: 'Which projects are recorded',
    recordedAll:
      'Every project on this device, new ones too. To leave one out, untick it, or list folders and Git remotes here, one a line.',
    recordedOnly: (allowed: string) => `Only ${allowed}, except what you list here, one a line.`,
    recordedCount: (recorded: number, known: number) => `${recorded} of ${counted(known, 'project')} recorded`,
    findProject: 'Find a project',
    widened: (entry: string) =>
      `“${entry}” covered it, and was replaced by the other projects that it covered. New projects there will be recorded.`,
    excludeExample: '~/work/client',
    codexHelp:
      'Give Codex the same lessons, and learn from its sessions. They are then sent to the model that distils them. Afterwards, trust the hooks with /hooks in Codex.',
    synced: 'A synced vault carries the slices',
    syncedHelp:
      'Slices are near-verbatim parts of your sessions, with secrets redacted. Git ignores them, but Obsidian Sync, iCloud and Dropbox copy them.',
    files: 'What will be written',
    filesHelp:
      'The hook comes with this plugin, and nothing is downloaded. CLAUDE.md keeps its text and gains two imports.',
    done: 'Connected. Claude Code sessions are captured from now on: restart any that are open.',
    donePaused: 'Connected, but capture is still paused. Resume it in the sidebar.',
    removeInstalled: 'Remove the installed suggestions too',
    removeInstalledHelp: (names: string) =>
      `${names}. A file that you edited stays. If you keep them, the sidebar can undo each later.`,
    disconnect: 'Disconnect',
    disconnectText:
      'The hooks and the imports in CLAUDE.md are removed, and nothing more is captured or recalled. Your notes stay.',
  },
  backfill: {
    none: 'There are no past sessions left to learn from.',
    start: 'Start',
    resume: 'Resume',
    unknownProject: 'Unknown project',
    budget: 'Budget in US dollars',
    budgetHelp: 'It stops at this budget, in US dollars. Your daily cap is not touched.',
    intro: (sessions: number) =>
      `Claude Code still has **${counted(sessions, 'past session')}**, and deletes each after 30 days. Nothing is spent until you start.`,
    unfinished: (slices: number) => `That includes ${counted(slices, 'slice')} left from last time.`,
    project: (sessions: number, cost: string) => `${counted(sessions, 'session')} · about ${cost}`,
    total: (cost: string) => `About ${cost} in all`,
  },
  settings: {
    groups: { distilling: 'Distilling', capture: 'Capture', sync: 'Other devices' },
    connection: 'Connection',
    key: { name: 'API key', desc: 'Kept in Obsidian’s secret storage, on this device only.' },
    dailyBudget: { name: 'Daily cap', desc: 'US dollars a day on this device, at list prices.' },
    extractModel: { name: 'Extraction model', desc: 'Writes the lessons.' },
    triage: { name: 'Triage', desc: 'A small model first picks the passages that are worth extracting.' },
    triageModel: { name: 'Triage model', desc: 'Reads every slice, so it should be a cheap one.' },
    localModel: { name: 'Local model', desc: 'Its name on your server.' },
    localContextTokens: { name: 'Context size', desc: 'In tokens. Longer slices are split to fit.' },
    timeoutSeconds: { name: 'Time limit', desc: 'Seconds to wait for one reply.' },
    language: { name: 'Language of lessons', desc: 'The interface follows Obsidian’s own language.' },
    languages: { auto: 'As the conversation', en: 'English', ko: '한국어' },
    exclude: { name: 'Excluded projects', desc: 'Folders or Git remotes that are never captured, one a line.' },
    allow: { name: 'Allowed projects', desc: 'If you list any, only these are captured.' },
    savePhrases: { name: 'Save phrases', desc: 'One a line. A prompt that is just one of these saves the session.' },
    quietMinutes: {
      name: 'Quiet time',
      desc: 'Minutes of silence after which an open session or an edited source is read.',
    },
    promptLog: { name: 'Prompt log', desc: 'Keep your own prompts, redacted, for suggestions.' },
    expireSlicesDays: {
      name: 'Expire old slices',
      desc: 'Days after which a distilled slice goes to the trash. Quotes stay. 0 keeps them all.',
    },
    hideRaw: { name: 'Keep slices out of search', desc: 'Adds Casebook/raw to Obsidian’s excluded files.' },
    hideByHand: (folder: string) =>
      `Casebook cannot change this here. Edit ${folder} under Settings, Files and links, Excluded files.`,
    device: 'Dropped files',
    deviceHere: 'This device distils them. Each slice is distilled by the device that captured it.',
    deviceOther: 'Another device distils them, so that they are paid for once.',
    remote: {
      name: 'Git remote',
      desc: 'Lessons are pushed there after distilling. Keep it private. Leave it empty for no sync.',
    },
    remoteAddress: 'Address',
    syncRaw: { name: 'Sync slices too', desc: 'Also push slices and the prompt log. Lessons are whole without them.' },
  },
};
