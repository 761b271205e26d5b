import type { Agent } from '../machine/agents';

export const KINDS = ['knowledge', 'gotcha', 'feedback', 'procedure'] as const;
export type Kind = (typeof KINDS)[number];

export const CATEGORIES = [
  'tooling_insight',
  'trade_off_decision',
  'environment_quirk',
  'scale_transition',
  'performance_insight',
  'api_quirk',
  'type_shape',
  'concurrency_race',
  'build_deploy',
  'privacy_security',
  'ux_regression',
  'way_of_working',
] as const;
export type Category = (typeof CATEGORIES)[number];

/**
 * An active lesson is served everywhere. An unconfirmed one is recalled only on a close match, marked as such, and is in
 * no digest, start or guard. No other is put in front of Claude.
 */
export const STATUSES = ['active', 'unconfirmed', 'review', 'superseded', 'retired', 'rejected'] as const;
export type Status = (typeof STATUSES)[number];

export const isRecallable = ({ status }: Pick<Lesson, 'status'>): boolean =>
  status === 'active' || status === 'unconfirmed';

export const CONFIDENCES = ['high', 'medium', 'low'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** The operating systems and shells that a lesson can be tied to. */
export const PLATFORMS = ['macos', 'linux', 'windows', 'bash', 'zsh', 'fish', 'powershell'] as const;
export type Platform = (typeof PLATFORMS)[number];

/** The properties that tie a note into the vault, spelled as they are in the file. */
export interface Filing {
  /** Casebook made the note. One written by hand is changed only when a change is asked for. */
  managed: boolean;
  tags: string[];
  project?: string;
  /** Finds the project again when its hub has been renamed or deleted. */
  projectKey?: string;
  topics: string[];
  sources: string[];
  /** From other projects than `learnedIn`, and so never served. */
  otherSources: string[];
  /** The hashes of the sources that `seen` counts. */
  evidence: string[];
  related: string[];
  supersedes: string[];
  supersededBy?: string;
}

/** A note as the rest of Casebook sees it. All text is plain. */
export interface Lesson {
  /** Survives a rename. A note without an `id` property is known by its path. */
  id: string;
  path: string;
  title: string;
  kind: Kind;
  status: Status;
  category?: Category;
  /** The body without its title and evidence: what may be served wherever the lesson applies. */
  text: string;
  /** Served only inside the project of `learnedIn`. */
  quotes: string[];
  /** A project's name or key. Undefined means every project. */
  project?: string;
  /** The key of the project whose session taught it. */
  learnedIn?: string;
  platform?: Platform;
  /** The one device on which it holds. Like a lesson for one platform, it is in neither top digest. */
  machine?: string;
  /** It is about this agent's own tools, and of no use to another. */
  agent?: Agent;
  /** Command prefixes to stop. */
  avoid: string[];
  /** The folders where those commands failed, relative to the project's root, which is `.`. None means anywhere. */
  avoidIn: string[];
  /** Command prefixes and tool names, such as `git commit` or `Edit`, that the lesson should arrive before. */
  before: string[];
  /** The line of output by which the trap is recognised. */
  error?: string;
  /** Phrasings of when it applies. */
  appliesWhen: string[];
  entities: string[];
  /** Relative to the project's root. */
  files: string[];
  /** Link targets, as `linkTarget` gives them. */
  sources: string[];
  /** Names, without a link around them. */
  topics: string[];
  /** How many sources have taught it. */
  seen: number;
  /** `YYYY-MM-DD`; empty when the note does not say. */
  created: string;
  lastSeen: string;
  /** `lastSeen` in milliseconds, with the time of day if the note gives it. */
  seenAt?: number;
  pinned: boolean;
  /** The user's choice of whether it goes into the team's file. */
  share?: boolean;
  /** Its files are gone or much changed. */
  needsCheck: boolean;
  reviewReason?: string;
  /** The user wrote, edited or pinned it, so nothing supersedes it without review. */
  edited: boolean;
  /** The ids of the lessons that it supersedes, or will once it is accepted. */
  replaces: string[];
  filing: Filing;
}
