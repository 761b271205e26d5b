// What the tests and the benchmark observe from inside the page.
import { overhead } from '../bridge/client';

/** The page's time, without what the bridge has added to it. */
export const clock = () => performance.now() - overhead.ms;

/** Returns a function that counts the timers that are set and the listeners on the window and the document. */
export function trackLeftovers() {
  const timers = new Set();
  const { setTimeout, setInterval, clearTimeout } = window;
  const kept = (id) => timers.add(id) && id;
  window.setInterval = (...args) => kept(setInterval(...args));
  window.setTimeout = (callback, ms) => {
    const id = kept(setTimeout(() => timers.delete(id) && callback(), ms));
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => timers.delete(id) && clearTimeout(id);

  const listeners = new Set();
  for (const target of [window, document]) {
    const [add, remove] = [target.addEventListener.bind(target), target.removeEventListener.bind(target)];
    target.addEventListener = (type, listener, options) => {
      // Playwright adds listeners of its own.
      if (new Error().stack.includes('plugin:casebook')) listeners.add(listener);
      add(type, listener, options);
    };
    target.removeEventListener = (type, listener, options) => {
      listeners.delete(listener);
      remove(type, listener, options);
    };
  }
  return () => ({ timers: timers.size, domListeners: listeners.size });
}
