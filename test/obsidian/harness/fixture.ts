import { afterAll, beforeEach, expect, onTestFinished } from 'vitest';
import { findChromium, openBrowser, openObsidian } from './launch';

/** One browser for the test file. The returned function opens an Obsidian that lasts as long as the current test. */
export function useObsidian() {
  let chromium;
  beforeEach(async ({ skip }) => {
    skip(!findChromium(), 'Chromium was not found');
    chromium ??= await openBrowser();
  });
  afterAll(() => chromium?.browser.close());
  return async (box, options?) => {
    const obsidian = await openObsidian(chromium, box, options);
    onTestFinished(async ({ task }) => {
      if (task.result.state === 'fail') console.error(`On the screen:\n${await obsidian.page.innerText('body')}`);
      await obsidian.close();
      expect(obsidian.errors).toEqual([]);
    });
    return obsidian;
  };
}
