import type { JsonNode } from '../json/node';
import type { Request } from '../request/request';
import { formatCount, plural } from '../text/words';
import type { Difference } from './difference';
import type { Cause, FirstDifference } from './view';

// What providers document of their caches. It explains a miss, and never predicts a hit.

const MINUTE = 60_000;
const MAX_MARKS = 4;
const CLAUDE = /claude|opus|sonnet|haiku|fable/i;

/** The shortest prefix that is stored. The first row that matches holds. */
const SHORTEST: [model: RegExp, tokens: number][] = [
  [/opus-5|fable|(?:sonnet|haiku)-5[-.]5/i, 512],
  [/opus-4[-.][56]\b|haiku-4[-.]5/i, 4096],
  [/opus-4[-.]7\b|3[-.]5-haiku|haiku-3[-.]5/i, 2048],
  [/opus-4|sonnet-[45]|(?:^|\/)(?:gpt-(?!oss)|o\d)/i, 1024],
];

/** What a request's cache marks ask for. */
export interface Marks {
  count: number;
  lastAnHour: boolean;
}

export function marksIn({ node }: Request): Marks {
  const marks = { count: 0, lastAnHour: false };
  (function search({ key, type, children }: JsonNode): void {
    if ((key !== 'cache_control' && key !== 'cachePoint') || type !== 'object') return children.forEach(search);
    marks.count++;
    marks.lastAnHour ||= children.some(({ key, text }) => key === 'ttl' && text === '1h');
  })(node);
  return marks;
}

function isClaude(model: string | undefined): boolean {
  return CLAUDE.test(model ?? '');
}

/** What a change before the end of a request costs. */
export function causeOfBreak({ in: place }: Difference, { path }: FirstDifference, model?: string): Cause {
  if (place === 'model') return { code: 'model', message: 'Models share no cache.' };
  const code = place === 'tools' ? 'tools' : place === 'settings' ? 'setting' : 'content';
  if (isClaude(model) && code === 'tools') return { code, message: 'A change of tools loses the whole cache.' };
  if (isClaude(model) && code === 'setting' && /^(?:tool_choice|thinking)$/.test(path))
    return { code, message: `A change of ${path} loses the cached messages.` };
  return { code, message: 'A cache holds only what comes before a change.' };
}

/** Why a provider would not store a prefix of this size. `marks` is absent where the file does not show them. */
export function causesOfNoStore(model: string | undefined, tokens: number, marks: Marks | undefined): Cause[] {
  const causes: Cause[] = [];
  const count = isClaude(model) ? marks?.count : undefined;
  if (count === 0)
    causes.push({
      code: 'no-mark',
      message: 'There is no cache_control mark, and Claude stores only a prefix that ends at one.',
    });
  if (count !== undefined && count > MAX_MARKS)
    causes.push({
      code: 'many-marks',
      message: `There are ${count} cache_control marks, and Claude takes ${MAX_MARKS}.`,
    });
  const shortest = SHORTEST.find(([name]) => name.test(model ?? ''))?.[1] ?? 0;
  if (tokens < shortest)
    causes.push({ code: 'too-short', message: `The model stores no prefix of under ${formatCount(shortest)} tokens.` });
  return causes;
}

/** `idle` is in milliseconds. */
export function causeOfExpiry(model: string | undefined, idle: number, lastsAnHour: boolean): Cause | undefined {
  if (!isClaude(model) || !(idle > (lastsAnHour ? 60 : 5) * MINUTE)) return undefined;
  const minutes = Math.round(idle / MINUTE);
  const gap = minutes < 120 ? plural(minutes, 'minute') : plural(Math.round(minutes / 60), 'hour');
  return {
    code: 'expired',
    message: `${gap} passed since the turn before, and a cache entry lasts ${lastsAnHour ? 'an hour' : '5 minutes'}.`,
  };
}
