import { resumeCapture } from '../../capture/privacy/consent';
import { backUpOptOuts } from '../../capture/privacy/opt-out-records';
import { openMachine } from '../../machine/machine';
import { print, type Define } from '../command';

export const define: Define = (command) => {
  command.action(async () => {
    const machine = openMachine();
    resumeCapture(machine);
    print('Capture is on.');
    await backUpOptOuts(machine);
  });
};
