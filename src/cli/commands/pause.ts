import { pauseCapture } from '../../capture/consent';
import { recordOptOuts } from '../../capture/opt-out-records';
import { openMachine } from '../../machine/machine';
import { openBook } from '../../vault/book';
import { print, type Define } from '../command';

export const define: Define = (command) => {
  command.action(async () => {
    const machine = openMachine();
    pauseCapture(machine);
    print('Capture is paused. What is said until `casebook resume` will never be read.');
    await recordOptOuts(openBook(machine));
  });
};
