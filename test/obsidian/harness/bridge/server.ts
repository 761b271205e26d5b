// The loopback end of the bridge. It has its own thread, so that it can take calls while the main thread holds still.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

// Isolation gives `performance.now()` its full precision.
const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/**
 * Playwright has Chromium record the network, which copies the body of every successful response in the middle of a
 * garbage collection. That pause would count as the plugin's, so replies go out under a status that is not recorded.
 */
const UNRECORDED_STATUS = 418;

export function serve(port) {
  const secret = randomUUID();
  const waiting = [];
  let events;
  port.on('message', ({ reply, event }) => (reply ? waiting.shift().end(reply) : events.write(`data: ${event}\n\n`)));

  const server = createServer(async (request, response) => {
    if (request.url === `/${secret}/`) return response.writeHead(200, PAGE_HEADERS).end('<!doctype html><body>');
    if (request.url === `/${secret}/events`) {
      events = response.writeHead(200, { 'content-type': 'text/event-stream' });
      return events.flushHeaders();
    }
    if (request.url !== `/${secret}/call`) return response.writeHead(404).end();
    const call = await text(request);
    response.statusCode = UNRECORDED_STATUS;
    waiting.push(response.setHeader('content-type', 'application/json; charset=utf-8'));
    port.postMessage(call);
  });
  server.keepAliveTimeout = 0;
  server.listen(0, '127.0.0.1', () =>
    port.postMessage({ url: `http://127.0.0.1:${server.address().port}/${secret}/` }),
  );
}
