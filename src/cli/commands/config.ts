import { backUpOptOuts } from '../../capture/privacy/opt-out-records';
import { DEFAULT_SETTINGS } from '../../machine/config';
import { configure, openMachine } from '../../machine/machine';
import { parseSetting } from '../../machine/settings';
import { CasebookError } from '../../text/errors';
import { print, type Define } from '../command';

export const define: Define = (command) => {
  command
    .command('get', { isDefault: true })
    .description('print one value, or all of them')
    .argument('[key]')
    .action((key: string | undefined) => {
      const values = new Map(
        Object.entries(openMachine().config).map(([name, value]) => [
          name,
          name === 'routeEnv' ? JSON.stringify(value) : String(value),
        ]),
      );
      if (key === undefined) return values.forEach((value, name) => print(`${name} = ${value}`));
      const value = values.get(key);
      if (value === undefined) throw new CasebookError('bad-setting', `"${key}" is not listed by \`casebook config\`.`);
      print(value);
    });

  command
    .command('set')
    .description('change a setting; separate the items of a list with commas')
    .argument('<key>')
    .argument('<value>')
    .action(async (key: string, value: string) => {
      const machine = openMachine();
      if (Object.hasOwn(machine.config, key) && !Object.hasOwn(DEFAULT_SETTINGS, key)) {
        const command = key === 'embeddings' ? key : 'init';
        throw new CasebookError('bad-setting', `"${key}" is not a setting. \`casebook ${command}\` changes it.`);
      }
      configure(machine, parseSetting(key, value));
      if (key === 'exclude' || key === 'allow') await backUpOptOuts(machine);
    });
};
