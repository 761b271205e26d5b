import type { Projects } from '../../notes/projects';
import { t } from '../strings';

/** A project as the user knows it: by its hub's name, or by its key while it has no hub. */
export const projectName = (projects: Projects, nameOrKey: string | undefined): string =>
  nameOrKey === undefined ? t.everyProject : (projects.find(nameOrKey)?.name ?? nameOrKey);

/** For a dropdown. */
export const projectOptions = ({ all }: Projects): Record<string, string> =>
  Object.fromEntries(all.map(({ name }) => [name, name]));
