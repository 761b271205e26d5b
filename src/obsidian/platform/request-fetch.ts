import { requestUrl } from 'obsidian';

/** `fetch` for the SDK, free of CORS. `requestUrl` cannot be cancelled, so an abort only ends the wait for it. */
export const requestFetch: typeof fetch = async (input, init) => {
  const request = new Request(input, init);
  const { url, method, signal } = request;
  const body = await request.text();
  signal.throwIfAborted();
  const { status, headers, arrayBuffer } = await Promise.race([
    requestUrl({ url, method, body, headers: Object.fromEntries(request.headers), throw: false }),
    new Promise<never>((_, reject) => init?.signal?.addEventListener('abort', () => reject(signal.reason as Error))),
  ]);
  return new Response(arrayBuffer, { status, headers });
};
