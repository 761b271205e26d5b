// The page's end of the bridge: synchronous calls to the Node process, whose callbacks and promises come back as events.
import { decode, encode } from './wire';

const references = new Map();
const proxies = new Map();
const promises = new Map();
const callbacks = [];
let releasing = false;

/** Milliseconds spent carrying calls, which real Obsidian would not spend. The calls' own time is not included. */
export const overhead = { ms: 0, calls: 0 };

function refer(value) {
  if (references.has(value)) return references.get(value);
  if (typeof value !== 'function') throw new TypeError(`Node does not accept the page's ${value.constructor.name}.`);
  if (!callbacks.includes(value)) callbacks.push(value);
  return { $: 'callback', id: callbacks.indexOf(value) };
}

function send(...call) {
  const started = performance.now();
  const request = new XMLHttpRequest();
  request.open('POST', 'call', false);
  request.send(JSON.stringify(encode(call, refer)));
  const { result, error, ms, holding } = decode(JSON.parse(request.responseText), resolve);
  overhead.ms += performance.now() - started - ms;
  overhead.calls++;
  if (holding && !releasing) {
    releasing = true;
    scheduler.postTask(() => (releasing = send('release')));
  }
  if (error) throw error;
  return result;
}

// The prototype keeps `encode` from taking a proxy for plain data.
class Remote {}

function resolve({ $, id }) {
  if ($ === 'promise') return new Promise((fulfil, reject) => promises.set(id, { fulfil, reject }));
  if (proxies.has(id)) return proxies.get(id);
  const proxy = new Proxy($ === 'function' ? function () {} : new Remote(), {
    get(target, name) {
      if (name === 'constructor' || ($ === 'function' && name in Function.prototype)) return target[name];
      if (Object.hasOwn(target, name)) return target[name];
      const value = send('get', proxy, name);
      return typeof value === 'function' ? (target[name] = value) : value;
    },
    set: (_, name, value) => !send('set', proxy, name, value),
    apply: (_, self, args) => send('call', proxy, references.has(self) ? self : undefined, args),
    construct: (_, args) => send('construct', proxy, args),
  });
  proxies.set(id, proxy);
  references.set(proxy, { $, id });
  return proxy;
}

/** The exports of services.ts. */
export const host = new Proxy({}, { get: (known, name) => (known[name] ??= resolve({ $: 'object', id: 0 })[name]) });

export function openEvents() {
  const events = new EventSource('events');
  events.onmessage = ({ data }) => {
    const { callback, args, promise, result, error } = decode(JSON.parse(data), resolve);
    if (args) callbacks[callback](...args);
    else if (error) promises.get(promise).reject(error);
    else promises.get(promise).fulfil(result);
  };
  return new Promise((opened) => (events.onopen = opened));
}
