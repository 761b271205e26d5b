import http from 'node:http';
import https from 'node:https';
import { onAbort } from '../machine/abort';

export interface HttpReply {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

/** Node's own client follows no redirect, knows no CORS and uses no proxy but the agent given. With a body it posts. */
export function sendRequest(
  url: URL,
  { body, signal, ...options }: https.RequestOptions & { body?: string },
): Promise<HttpReply> {
  return new Promise((resolve, reject) => {
    const client = url.protocol === 'https:' ? https : http;
    const request = client.request(url, { method: body ? 'POST' : 'GET', agent: false, ...options }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response.on('error', reject);
      response.on('end', () => resolve({ status: response.statusCode ?? 0, headers: response.headers, text }));
    });
    request.on('error', reject).end(body);
    onAbort(signal, () => request.destroy());
  });
}
