import { shortName } from '../../notes/project/hub-name';
import type { Projects } from '../../notes/projects';
import { t } from '../strings';

/** A project as the user knows it: `app` for the hub `app (acme)` unless another is called so too, or else its key. */
export function projectName(projects: Projects, nameOrKey: string | undefined): string {
  const project = nameOrKey === undefined ? undefined : projects.find(nameOrKey);
  if (!project) return nameOrKey ?? t.everyProject;
  const short = shortName(project.name);
  return projects.find(short) === project ? short : project.name;
}

/** For a dropdown. */
export const projectOptions = (projects: Projects): Record<string, string> =>
  Object.fromEntries(projects.all.map(({ name }) => [name, projectName(projects, name)]));
