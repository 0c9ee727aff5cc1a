import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/paths';
import { assistant, call, randomFrom, user } from '../support/samples';

export const KINDS = ['english', 'code', 'json', 'russian', 'chinese', 'japanese'];
export const MB = 1_000_000;

const MODULES = join(ROOT, 'node_modules');
const read = (...path) => readFileSync(join(MODULES, ...path), 'utf8');
let listing;

/** The different files of some type among the installed packages. */
export function installedFiles(pattern) {
  listing ??= readdirSync(MODULES, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  return [...new Set(listing.filter((path) => pattern.test(path)).map((path) => readFileSync(path, 'utf8')))];
}

/** No package holds megabytes of Russian, Chinese or Japanese, so TypeScript's translated messages are recombined. */
function recombined(locale, unit) {
  const messages = Object.values(JSON.parse(read('typescript', 'lib', locale, 'diagnosticMessages.generated.json')));
  const units = messages
    .join('\n')
    .replace(/[ -~]{4,}/g, ' ')
    .match(unit);
  const random = randomFrom(1);
  let text = '';
  while (text.length < 3 * MB) {
    const from = random(units.length);
    text += units.slice(from, from + 2 + random(4)).join('');
  }
  return text;
}

const SOURCES = {
  english: () =>
    [
      ...new Set(
        installedFiles(/\.(md|d\.ts)$/).flatMap(
          (text) => text.match(/[A-Z][a-z]*(?:,? [A-Za-z][a-z'-]*\b){5,}[.:]?/g) ?? [],
        ),
      ),
    ].join('\n'),
  code: () => read('typescript', 'lib', 'typescript.js'),
  json: () => installedFiles(/^(?!.*diagnosticMessages).*\.json$/).join('\n'),
  chinese: () => recombined('zh-cn', /[^]/g),
  japanese: () => recombined('ja', /[^]/g),
  russian: () => recombined('ru', /\S+\s*/g),
};
const corpora = {};

/** Up to so many bytes of a kind of text. A folder in PROMPTSCALE_BENCH_TEXTS may hold KIND.txt files to use instead. */
export function textOf(kind, bytes, skip = 0) {
  const own = join(process.env.PROMPTSCALE_BENCH_TEXTS ?? MODULES, `${kind}.txt`);
  corpora[kind] ??= existsSync(own) ? readFileSync(own) : Buffer.from(SOURCES[kind]());
  return corpora[kind].toString('utf8', skip, skip + bytes).replaceAll('\ufffd', '');
}

/** An agent's conversation: questions, tool calls, and results that are mostly code. */
export function agentRequest(messageCount, bytesPerResult, toolCount = 50) {
  const words = (bytes, index) => textOf('english', bytes, (index * 997) % MB);
  const field = (index) => ({ type: 'string', description: words(90, index) });
  const tools = Array.from({ length: toolCount }, (_, index) => ({
    type: 'function',
    function: {
      name: `tool_${index}`,
      description: words(500, index),
      parameters: {
        type: 'object',
        properties: { path: field(index + 1), query: field(index + 2) },
        required: ['path'],
      },
    },
  }));
  const turns = Array.from({ length: messageCount / 4 }, (_, index) => [
    user(words(200, index + 50)),
    assistant(words(100, index + 60), {
      tool_calls: [call(`call_${index}`, `tool_${index % toolCount}`, { path: `src/file${index}.ts` })],
    }),
    { role: 'tool', tool_call_id: `call_${index}`, content: textOf('code', bytesPerResult, index * bytesPerResult) },
    assistant(words(300, index + 70)),
  ]);
  return { messages: [...turns.flat(), user('HERE is the last question')], tools };
}

export function datasetOf(lines) {
  const words = (bytes, index) => textOf('english', bytes, (index * 211) % MB);
  const line = (index) =>
    JSON.stringify({
      messages: [{ role: 'system', content: 'You are a concise assistant.' }, user(words(60 + (index % 300), index))],
    });
  return Array.from({ length: lines }, (_, index) => `${line(index)}\n`).join('');
}

export const LARGE = 2.7 * MB;

export const sizeOf = (kind, bytes) =>
  bytes < MB ? '10 KB' : `${Number((Buffer.byteLength(textOf(kind, bytes)) / MB).toFixed(1))} MB`;
