/** Something that another memory tool has already distilled, and that becomes a note with no model call. */
export interface Memory {
  kind: 'knowledge' | 'gotcha' | 'feedback' | 'procedure';
  title: string;
  /** Labelled parts, or the whole body as `text`. */
  sections: Partial<Record<'symptom' | 'trap' | 'cause' | 'workaround' | 'fact' | 'why' | 'how' | 'text', string>>;
  /** Where the other tool applied it. That decides only when its project is unknown. */
  scope: 'global' | 'project';
  project?: string;
  /** ISO 8601. */
  date?: string;
  category?: string;
  /** The other tool was not confident of it. */
  doubtful?: boolean;
  topics?: string[];
  entities?: string[];
  files?: string[];
  appliesWhen?: string[];
  /** The other tool's own identifier, which the next two refer to. */
  id?: string;
  supersedes?: string[];
  supersededBy?: string;
  outdated?: boolean;
  /** It is from a team's shared file. `only` names the platform or agent that it is for. */
  shared?: { mark?: string; only: string[] };
}
