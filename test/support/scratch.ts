import { onTestFinished } from 'vitest';
import { openSandbox } from './sandbox';

/** A sandbox that lasts as long as the current test. */
export async function scratch(options?) {
  const box = await openSandbox(options);
  onTestFinished(box.close);
  return box;
}
