import type { ProjectLocation } from '../../machine/project-key';

/** One tool call. All text is redacted. */
export interface Step {
  tool: string;
  /** What a shell call ran, each as a program and its first arguments. */
  commands?: string[];
  /** The commands relied on a `cd` or a variable, so they cannot be run again as they stand. */
  indirect?: true;
  /** Its exit code was not seen, as behind a pipe, so it may have failed. */
  unchecked?: true;
  /** Of the file that an edit changed; empty when its name has none. */
  extension?: string;
  /** The line that says why the call failed. */
  error?: string;
}

/** A prompt and what Claude did about it, as it is stored. */
export interface StoredEpisode {
  session: string;
  at: string;
  cwd: string;
  /** Where the session began, if that is known. */
  root?: string;
  /** Undefined when the work was started by a slash command or by machine-made text. */
  prompt?: string;
  /** Undefined when the prompt is known from the log alone. */
  steps?: Step[];
}

export interface Episode extends StoredEpisode {
  /** A file of Casebook's folder, or the absolute path of a transcript. */
  source: string;
  project: ProjectLocation & { confidential: boolean };
}

/** What is learned in a confidential project is never pooled with what is learned elsewhere. */
export const poolOf = ({ project }: Episode): string => (project.confidential ? project.key : '');
