// The Node half of "Obsidian": a process with the sandbox's environment that runs the page's calls to built-in modules.
import { EventEmitter } from 'node:events';
import { isMainThread, MessageChannel, receiveMessageOnPort, Worker, workerData } from 'node:worker_threads';
import * as services from './services';
import { serve } from './server';
import { decode, encode } from './wire';

function answerCalls(port) {
  const objects = [services];
  const ids = new Map();
  const callbacks = new Map();
  const parent = process.ppid;
  let holding = false;

  const send = (event) => port.postMessage({ event: JSON.stringify(encode(event, refer)) });

  function refer(value) {
    if (!ids.has(value)) ids.set(value, objects.push(value) - 1);
    const id = ids.get(value);
    if (!(value instanceof Promise)) return { $: typeof value, id };
    value.then(
      (result) => send({ promise: id, result }),
      (error) => send({ promise: id, error }),
    );
    return { $: 'promise', id };
  }

  function resolve({ $, id }) {
    if ($ !== 'callback') return objects[id];
    if (!callbacks.has(id)) callbacks.set(id, (...args) => send({ callback: id, args }));
    return callbacks.get(id);
  }

  const operations = {
    get: (target, name) => target[name],
    set: (target, name, value) => void (target[name] = value),
    call: (target, self, args) => target.apply(self, args),
    construct: (target, args) => new target(...args),
    release: () => void (holding = false),
  };

  function answer(call) {
    const [operation, ...args] = decode(JSON.parse(call), resolve);
    const started = performance.now();
    const outcome = {};
    try {
      outcome.result = operations[operation](...args);
    } catch (error) {
      outcome.error = error;
    }
    const ms = performance.now() - started;
    holding ||= outcome.result instanceof EventEmitter;
    port.postMessage({ reply: JSON.stringify(encode({ ...outcome, ms, holding }, refer)) });
  }

  port.on('message', (message) => {
    if (message.url) return console.log(message.url);
    answer(message);
    // A new child or stream must emit nothing until the page's task, which adds the listeners, has ended.
    while (holding && process.ppid === parent) {
      const next = receiveMessageOnPort(port);
      if (next) answer(next.message);
      else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2);
    }
  });
}

if (isMainThread) {
  const { port1, port2 } = new MessageChannel();
  new Worker(__filename, { workerData: port2, transferList: [port2] });
  answerCalls(port1);
  process.stdin.on('end', () => process.exit()).resume();
} else {
  serve(workerData);
}
