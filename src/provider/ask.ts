import { parseJson } from '../core/json/parse';
import { COUNT_TOKENS, type Route, TOKENIZE } from '../endpoint/protocol';

/** A check that cannot be made. The message is for the user. */
export class ProviderError extends Error {}

export interface Provider {
  url: URL;
  route: Route;
}

const TIMEOUT_MS = 60_000;

export function providerAt(address: string): Provider {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const path = url?.pathname.replace(/\/$/, '');
  const route = path?.endsWith('/count_tokens') ? COUNT_TOKENS : path?.endsWith('/tokenize') ? TOKENIZE : undefined;
  if (!url || !route || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ProviderError(`The address must be an http(s) URL that ends in ${COUNT_TOKENS} or ${TOKENIZE}.`);
  }
  return { url, route };
}

export async function askProvider(
  { url, route }: Provider,
  key: string,
  body: string,
  signal: AbortSignal,
): Promise<number> {
  const headers: Record<string, string> = { 'content-type': 'application/json' };
  if (route === COUNT_TOKENS) headers['anthropic-version'] = '2023-06-01';
  if (key && route === COUNT_TOKENS) headers['x-api-key'] = key;
  // vLLM reads only this header, and Anthropic takes it for another kind of credential.
  if (key && url.hostname !== 'api.anthropic.com') headers.authorization = `Bearer ${key}`;

  let response: Response;
  let text: string;
  try {
    // A redirect would carry the key and the request to a host that the user has not named.
    response = await fetch(url, {
      method: 'POST',
      headers,
      body,
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    text = await response.text();
  } catch (error) {
    signal.throwIfAborted();
    const { cause, name } = error as Error & { cause?: NodeJS.ErrnoException };
    throw new ProviderError(`Cannot reach ${url.host} (${cause?.code ?? name}).`);
  }

  const answer = parseJson(text).roots[0];
  const tokens = answer?.get(route === TOKENIZE ? 'tokens' : 'input_tokens');
  if (response.ok && tokens?.type === 'number') return Number(tokens.text);
  const cause = answer?.get('error')?.string('message') ?? answer?.string('message') ?? 'the answer holds no count';
  throw new ProviderError(`${url.host} answered ${response.status}: ${cause.slice(0, 300)}`);
}
