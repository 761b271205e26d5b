// A call over the bridge costs far more than it does in Node, so walks through a large folder go in batches.
import { host } from '../bridge/client';

const BATCH = 200;
const FRESH_MS = 1000;

/** Replacements for `fs` functions. A result that was fetched ahead is used once, and only while it is fresh. */
export function readingAhead() {
  const places = new Map();
  const readdir = host.exported('fs', 'readdirSync');

  function readdirSync(folder, options) {
    const entries = readdir(folder, options);
    const files = entries.map((entry) => `${folder}/${entry.name ?? entry}`);
    if (files.length > BATCH) files.forEach((file, index) => places.set(file, { files, index }));
    return entries;
  }

  function batched(name) {
    const one = host.exported('fs', name);
    let [ahead, until, previous] = [new Map(), 0, undefined];
    return (file, options) => {
      const place = places.get(file);
      const isWalking = place && place.index - 1 === previous;
      previous = place?.index;
      if (!isWalking) return one(file, options);
      if (!ahead.has(file) || performance.now() > until) {
        const files = place.files.slice(place.index, place.index + BATCH);
        const results = host.forEachFile(name, files, options);
        [ahead, until] = [new Map(files.map((each, index) => [each, results[index]])), performance.now() + FRESH_MS];
      }
      const result = ahead.get(file);
      ahead.delete(file);
      return result ?? one(file, options);
    };
  }

  return { readdirSync, statSync: batched('statSync'), readFileSync: batched('readFileSync') };
}
