import {
  type Choice,
  Chooser,
  CountedRequest,
  countRequest,
  type DiskLoader,
  Fields,
  Invalid,
  isBareVocabulary,
  type JsonNode,
  type ModelEntry,
  ModelError,
  ModelMissing,
  parseJson,
  readChat,
  type Registry,
  TokenizerError,
} from '../index';
import { type Answer, COUNT_TOKENS, refuse, type Route, unavailable } from './protocol';

const MAX_TEXT_BYTES = 4_000_000;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function servedModels(registry: Registry): ModelEntry[] {
  return registry.entries.filter((entry) => !isBareVocabulary(entry));
}

/** Answers a counting route's body, or names the model that must first be downloaded. */
export function answer(
  route: Route,
  bytes: Uint8Array,
  loader: DiskLoader,
  registry: Registry,
): Answer | { missing: ModelEntry } {
  const body = parseBody(bytes);
  if (typeof body === 'string') return refuse(route, 400, `The body is not valid JSON: ${body}`);
  try {
    return count(route, body, loader, registry);
  } catch (error) {
    if (error instanceof Invalid)
      return refuse(route, 422, `Failed to deserialize the JSON body into the target type: ${error.message}`);
    if (error instanceof TokenizerError) return refuse(route, 400, error.message);
    if (error instanceof ModelMissing) return { missing: error.entry };
    if (error instanceof ModelError) return { ...unavailable(route), cause: error.message };
    throw error;
  }
}

function parseBody(bytes: Uint8Array): JsonNode | string {
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    return 'It is not UTF-8.';
  }
  const { roots, error } = parseJson(text, { grammar: 'strict' });
  if (error) return `${error.message} (at character ${error.start + 1})`;
  return roots.length === 1 ? roots[0]! : 'It must hold exactly one value.';
}

function count(route: Route, body: JsonNode, loader: DiskLoader, registry: Registry): Answer {
  const isMessages = route === COUNT_TOKENS;
  const fields = new Fields(body, undefined, []);
  const name = fields[isMessages ? 'optional' : 'required']('model', 'string')?.text ?? '';
  const messages = fields[isMessages ? 'required' : 'optional']('messages', 'array');
  // Beside messages, `text` may be another API's options for the reply.
  const text =
    isMessages || (messages && body.get('text')?.type === 'object')
      ? undefined
      : fields.optional('text', 'string')?.text;
  const request = text === undefined && messages ? readChat(body) : undefined;
  for (const { message, node } of request?.mistakes ?? []) throw new Invalid(message, node);

  const entry = registry.named(name);
  if (!entry || isBareVocabulary(entry)) {
    return refuse(
      route,
      400,
      `${isMessages ? 'count_tokens' : 'tokenize'} is available for the hosted open models; unknown model: ${name}`,
    );
  }
  if (text === undefined && !request) return refuse(route, 400, 'send `text` or `messages`');
  if (text !== undefined && Buffer.byteLength(text) > MAX_TEXT_BYTES) return refuse(route, 413, 'text too long');
  const unreadable = request?.images.find(({ part }) => part.unread);
  if (unreadable)
    return refuse(
      route,
      400,
      `The image at character ${unreadable.part.node.start + 1} cannot be read as PNG, JPEG, GIF or WebP.`,
    );

  const choice = choiceOf(entry, loader, registry);
  const report = request && countRequest(request, choice);
  if (report && !(report instanceof CountedRequest)) return refuse(route, 400, report[0]!.message);
  const tokens = report?.total ?? choice.tokenizer.count(text!);
  const exact = (report?.caveats() ?? choice.caveats).length === 0;
  return { status: 200, body: isMessages ? { input_tokens: tokens } : { model: entry.id, tokens }, exact };
}

const choices = new WeakMap<ModelEntry, Choice>();

/** A choice is kept for as long as its model is, which a change to a folder's files ends. */
function choiceOf(entry: ModelEntry, loader: DiskLoader, registry: Registry): Choice {
  const [kept, model] = [choices.get(entry), loader.load(entry)];
  if (!model) throw new ModelMissing(entry);
  if (kept?.tokenizer === model.tokenizer && kept.format === model.format && kept.caveats === model.caveats)
    return kept;
  const choice = new Chooser(loader, registry, { chosen: entry }).choose();
  choices.set(entry, choice);
  return choice;
}
