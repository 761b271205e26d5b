// What the tests and the benchmark observe from inside the page.
import { overhead } from '../bridge/client';
import { openModals } from './modals';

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

/** Runs a tiny task between all others. The returned function ends that, and gives the longest wait for a turn. */
export function watchTasks() {
  let [last, longest, watching] = [clock(), 0, true];
  const beat = () => {
    longest = Math.max(longest, clock() - last);
    last = clock();
    if (watching) scheduler.postTask(beat);
  };
  beat();
  return () => {
    watching = false;
    return longest;
  };
}

/** Milliseconds for each letter typed into the open search: the query, the rows and their layout. */
export async function timeKeystrokes(queries) {
  const input = document.querySelector('.prompt-input');
  const times = [];
  for (const query of queries) {
    for (let typed = 1; typed <= query.length; typed++) {
      await new Promise(requestAnimationFrame);
      const started = clock();
      input.value = query.slice(0, typed);
      await openModals.at(-1).refill__();
      input.getBoundingClientRect();
      times.push(clock() - started);
    }
  }
  return times;
}
