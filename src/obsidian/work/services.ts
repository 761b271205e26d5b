import type { App } from 'obsidian';
import { LessonSearch } from '../search/lesson-search';
import { Dialogs } from '../ui/dialogs';
import { Connection } from './connection';
import { Distiller } from './distiller';
import { Jobs } from './jobs';
import { Overview } from './overview';
import { VaultRefresher } from './refresher';
import { Typing } from './typing';

/** What the views and commands share. Making these touches no file. */
export interface Services {
  app: App;
  connection: Connection;
  dialogs: Dialogs;
  distiller: Distiller;
  jobs: Jobs;
  overview: Overview;
  search: LessonSearch;
  typing: Typing;
  refresher: VaultRefresher;
}

export function createServices(app: App): Services {
  const [connection, dialogs, jobs, typing] = [new Connection(app), new Dialogs(app), new Jobs(), new Typing()];
  const overview = new Overview(connection);
  const refresher = new VaultRefresher(connection, jobs, typing, overview);
  const distiller = new Distiller(connection, jobs, typing, overview);
  return { app, connection, dialogs, distiller, jobs, overview, search: new LessonSearch(), typing, refresher };
}
