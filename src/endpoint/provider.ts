import { type JsonNode, parseJson } from '../request/json';
import { COUNT_TOKENS, type Route, TOKENIZE } from './protocol';

/** A check that cannot be made. The message is for the user. */
export class ProviderError extends Error {}

export interface Provider {
  url: URL;
  route: Route;
}

const FIELDS: Record<Route, string[]> = {
  [TOKENIZE]: ['model', 'text', 'messages', 'tools'],
  [COUNT_TOKENS]: ['model', 'messages', 'system', 'tools', 'tool_choice', 'thinking', 'output_config', 'cache_control'],
};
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

/** The body to send: the request's own values, as written, for the fields that the route accepts. */
export function bodyFor(route: Route, source: string): string {
  const body = parseJson(source).roots[0];
  const isText = route === TOKENIZE && body?.string('text') !== undefined;
  if (!body?.string('model')) throw new ProviderError('The request names no "model", and the provider needs one.');
  if (!isText && !body.get('messages'))
    throw new ProviderError('The provider counts only a body with "messages", and nothing is converted.');

  const foreign = isText ? undefined : route === TOKENIZE ? markOfMessages(body) : markOfChat(body);
  if (foreign) {
    const [is, takes] = route === TOKENIZE ? ['Messages', 'Chat Completions'] : ['Chat Completions', 'Messages'];
    throw new ProviderError(
      `This is a ${is} body (it has ${foreign}), but the provider's route takes ${takes} bodies. Nothing was sent.`,
    );
  }
  const fields = FIELDS[route].flatMap((key) => (key === 'text' && !isText ? [] : (body.get(key) ?? [])));
  return `{${fields.map(printField).join(',')}}`;
}

function blockTypes(body: JsonNode): (string | undefined)[] {
  return body
    .get('messages')!
    .children.flatMap((message) => message.get('content')?.children.map((block) => block.string('type')) ?? []);
}

function markOfMessages(body: JsonNode): string | undefined {
  if (body.get('system')) return 'a top-level "system"';
  if (body.get('tools')?.children.some((tool) => tool.get('input_schema'))) return 'tools with "input_schema"';
  const type = blockTypes(body).find((found) => found === 'tool_use' || found === 'tool_result' || found === 'image');
  return type && `"${type}" blocks`;
}

function markOfChat(body: JsonNode): string | undefined {
  const messages = body.get('messages')!.children;
  if (body.get('functions') || body.get('tools')?.children.some((tool) => tool.get('function')))
    return '"function" tools';
  if (messages.some((message) => message.get('tool_calls') ?? message.get('function_call'))) return '"tool_calls"';
  if (blockTypes(body).includes('image_url')) return '"image_url" parts';
  // A Messages body may hold system messages too, but it does not start with one.
  const role = messages
    .map((message) => message.string('role'))
    .find((found, index) => found === 'tool' || found === 'developer' || (found === 'system' && index === 0));
  return role && `a "${role}" message`;
}

/** Strict JSON, without the source's comments, and with its numbers and key order. */
function print(node: JsonNode): string {
  if (node.type === 'object') return `{${node.children.map(printField).join(',')}}`;
  if (node.type === 'array') return `[${node.children.map(print).join(',')}]`;
  return node.type === 'string' ? JSON.stringify(node.text) : node.text;
}

function printField(node: JsonNode): string {
  return `${JSON.stringify(node.key)}:${print(node)}`;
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
