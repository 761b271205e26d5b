import { importsDigests } from '../../machine/agents';
import { mayHaveHubText } from '../../notes/digest/hubs-with-text';
import { importedDigests } from '../../notes/digest/listed';
import type { IndexedLesson } from '../note-index';
import { recordDelivery, untold, type RecallTarget } from './deliver';
import { frameStart, type Injection } from './injection';
import { noteInSession, recallSession } from './session-log';

/** The limit on the text that every session gets. The start hook may use what the digests and the hub's text leave of it. */
export const STANDING_BUDGET = 6200;
const LEAST_FOR_LESSONS = 3000;

/** Stands for the hub's text among the lessons that a context has been given. */
const HUB_TEXT = 'hub text';

async function untoldHubText(session: RecallTarget): Promise<string> {
  const { vaultFolder, place } = session;
  const withDigests = !importsDigests(vaultFolder.machine, place.agent);
  if (!withDigests && !mayHaveHubText(vaultFolder, place.key)) return '';
  if (recallSession(vaultFolder.machine, session).delivered.has(HUB_TEXT)) return '';
  const text = (await import('../../notes/digest/hub-text')).hubText(vaultFolder, place.key, withDigests);
  if (text) noteInSession(vaultFolder.machine, session, { event: 'delivered', moment: 'start', ids: [HUB_TEXT] });
  return text;
}

/** What a new context is told: the user's text in the project's hub, and the lessons that it does not have already. */
export async function deliverStart(session: RecallTarget, ranked: IndexedLesson[]): Promise<Injection | undefined> {
  const digests = importsDigests(session.vaultFolder.machine, session.place.agent)
    ? importedDigests(session.vaultFolder)
    : undefined;
  const found = untold(session, { start: ranked.filter(({ id }) => !digests?.states(id)) });
  const ownText = await untoldHubText(session);
  const limit = Math.max(STANDING_BUDGET - (digests?.length ?? 0) - ownText.length, LEAST_FOR_LESSONS);
  const injection = frameStart(found.start ?? [], ownText, limit);
  recordDelivery(session, found, injection);
  return injection.text ? injection : undefined;
}
