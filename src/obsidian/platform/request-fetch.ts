import { requestUrl } from 'obsidian';

/** `fetch` for the SDK, free of CORS. `requestUrl` cannot be cancelled; the backend stops waiting for it instead. */
export const requestFetch: typeof fetch = async (input, init) => {
  const request = new Request(input, init);
  const { status, headers, arrayBuffer } = await requestUrl({
    url: request.url,
    method: request.method,
    headers: Object.fromEntries(request.headers),
    body: await request.text(),
    throw: false,
  });
  return new Response(arrayBuffer, { status, headers });
};
