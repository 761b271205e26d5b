import { parseJsonLine } from '../../capture/transcript/file-lines';
import { codeOf } from '../../text/errors';
import { fieldsOf, stringOf, type Fields } from '../../text/fields';
import { rolloutLines } from './rollout-file';

/** What a rollout's first line says of it. */
export interface Thread {
  id: string;
  /** Only in a `user` thread does a person write the prompts. An `internal` one, such as a guardian's, retells another. */
  kind: 'user' | 'spawned' | 'review' | 'internal';
  /** The user's session that it is part of. */
  sessionId: string;
  /** The thread that it was forked or started from; empty for none. */
  parent: string;
  started: string;
  cwd: string;
  remote: string;
  isHeadless: boolean;
  /** Every command and edit has an event of its own. */
  hasItemEvents: boolean;
}

function kindOf({ source, thread_source: threadSource }: Fields): Thread['kind'] {
  const { subagent, internal } = fieldsOf(source);
  if (subagent === 'review') return 'review';
  if (fieldsOf(subagent).thread_spawn) return 'spawned';
  return subagent || internal || /subagent|guardian|memory/.test(stringOf(threadSource)) ? 'internal' : 'user';
}

export function threadOf(meta: Fields): Thread {
  const [id, kind] = [stringOf(meta.id), kindOf(meta)];
  const spawn = fieldsOf(fieldsOf(fieldsOf(meta.source).subagent).thread_spawn);
  const parent = stringOf(meta.parent_thread_id ?? spawn.parent_thread_id ?? meta.forked_from_id);
  return {
    id,
    kind,
    sessionId: kind === 'user' ? id : stringOf(meta.session_id) || parent || id,
    parent,
    started: stringOf(meta.timestamp),
    cwd: stringOf(meta.cwd),
    remote: stringOf(fieldsOf(meta.git).repository_url),
    isHeadless: meta.source === 'exec',
    hasItemEvents: meta.history_mode === 'paginated',
  };
}

/** A damaged file counts as the user's, so that whoever reads it reports the damage. */
export function readThread(file: string): Thread {
  try {
    const [first] = rolloutLines(file);
    const line = fieldsOf(first && parseJsonLine(first));
    return threadOf(fieldsOf(line.payload ?? line));
  } catch (error) {
    if (codeOf(error)?.startsWith('bad-')) return threadOf({});
    throw error;
  }
}
