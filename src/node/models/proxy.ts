import type * as Undici from 'undici';
import { ModelError } from '../../core/models/errors';

export type Fetch = (url: URL, options: Pick<RequestInit, 'redirect' | 'signal' | 'headers'>) => Promise<Response>;

/** A `fetch` that follows the proxy variables and `NO_PROXY`, which Node's own does not. */
export function proxiedFetch(): Fetch {
  const [httpProxy, httpsProxy] = [proxyFor('http'), proxyFor('https')];
  if (!httpProxy && !httpsProxy) return fetch;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- A bundle of its own, which few runs need.
  const undici = require('undici') as typeof Undici;
  // Proxies often refuse a tunnel to anything but HTTPS.
  const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false });
  return (url, options) => undici.fetch(url, { ...options, dispatcher }) as Promise<unknown> as Promise<Response>;
}

/** An empty string stands for none. */
function proxyFor(scheme: string): string {
  const names = [`${scheme}_proxy`, 'all_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  const name = names.find((variable) => process.env[variable]?.trim());
  if (!name) return '';
  const given = process.env[name]!.trim();
  const address = given.includes('://') ? given : `http://${given}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  // The value may hold a password.
  throw new ModelError('download-failed', `${name} is not the address of an HTTP proxy. Set HTTPS_PROXY to one.`);
}
