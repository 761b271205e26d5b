// Node's `fetch` ignores the proxy variables, and reads extra certificates only as the process starts.
import { rootCertificates } from 'node:tls';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { readText } from '../machine/files';
import { sendRequest } from './http';
import type { Variables } from './route-variables';

function proxyFor(url: URL, env: Variables): string | undefined {
  const variable = (name: string): string | undefined => env[name.toLowerCase()] ?? env[name];
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const isExempt = (variable('NO_PROXY') ?? '').split(/[\s,]+/).some((entry) => {
    const suffix = `.${entry.toLowerCase().replace(/^\*?\./, '')}`;
    return entry === '*' || [url.hostname, `${url.hostname}:${port}`].some((host) => `.${host}`.endsWith(suffix));
  });
  const proxy = (url.protocol === 'https:' ? variable('HTTPS_PROXY') : undefined) ?? variable('HTTP_PROXY');
  if (!proxy || isExempt) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** As much of `fetch` as the Messages client uses, by way of the proxy and the certificates that `env` names. */
export const proxyFetch =
  (env: Variables) =>
  async (address: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    const url = new URL(address instanceof Request ? address.url : address);
    const extra = env.NODE_EXTRA_CA_CERTS && readText(env.NODE_EXTRA_CA_CERTS);
    const tls = extra ? { ca: [...rootCertificates, extra] } : {};
    const proxy = proxyFor(url, env);
    const Agent = url.protocol === 'https:' ? HttpsProxyAgent : HttpProxyAgent;
    const { status, headers, text } = await sendRequest(url, {
      ...tls,
      agent: proxy ? new Agent(proxy, tls) : false,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: init.body as string,
      signal: init.signal ?? undefined,
    });
    if (status >= 300 && status < 400) throw new Error('A redirect is not followed.');
    const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
    return new Response(text, { status, headers: pairs });
  };
