import { TokenIndex } from './token-index';
import type { Tokenizer } from './tokenizer';

const STEMS = 'the of re con in ter for ing tion al Pro Get ID é ß про ст 的是 かな x q 7 20'.split(' ');
const GAPS = [' ', ' ', ' ', ' ', ' ', ', ', '. ', '\n', '\n\n', '\n    ', '("', '");\n', "'s ", ' = ', ' — ', '_'];
const WORDS = 24_000;

/**
 * Counts made-up text until V8 has optimized the tokenizer's loops, which a first count would
 * otherwise wait for. It takes a few dozen milliseconds, so it is for a worker with nothing to do.
 */
export function warmUp(tokenizer: Tokenizer): void {
  const parts: string[] = [];
  let seed = 1;
  const pick = (list: string[]): string => list[(seed = (seed * 75) % 65537) % list.length]!;
  for (let word = 0; word < WORDS; word++) {
    // Every path is taken early, since one that is met only later throws the optimized code away.
    if (word % 2000 === 0) parts.push('='.repeat(200), pick(STEMS).repeat(100));
    parts.push(pick(STEMS), seed % 2 === 0 ? pick(STEMS) : '', seed % 5 === 0 ? pick(STEMS) : '', pick(GAPS));
  }
  const text = parts.join('');
  new TokenIndex(tokenizer, text).tokensIn({ start: 0, end: text.length });
}
