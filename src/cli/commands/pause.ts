import { pauseCapture } from '../../capture/privacy/consent';
import { backUpOptOuts } from '../../capture/privacy/opt-out-records';
import { openMachine } from '../../machine/machine';
import { print, type Define } from '../command';

export const define: Define = (command) => {
  command.action(async () => {
    const machine = openMachine();
    pauseCapture(machine);
    print('Capture is paused. What is said until `casebook resume` will never be read.');
    await backUpOptOuts(machine);
  });
};
