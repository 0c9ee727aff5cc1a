import { compileVocabulary } from './bpe/vocabulary';
import { isolate } from './compile-json';
import { compileSplitter } from './split/automaton';
import type { Tables } from './tables';

const PREFIX = String.raw`[^\r\n\p{L}\p{N}]?`;
const UPPER = String.raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
const LOWER = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;
const CONTRACTION = `(?i:'s|'t|'re|'ve|'m|'ll|'d)?`;
const HAN = String.raw`\p{Script=Han}`;

function wordPattern(upper: string, lower: string, afterPunctuation: string): string {
  return [
    `${PREFIX}${upper}*${lower}+${CONTRACTION}`,
    `${PREFIX}${upper}+${lower}*${CONTRACTION}`,
    String.raw`\p{N}{1,3}| ?[^\s\p{L}\p{N}]+${afterPunctuation}*|\s*[\r\n]+|\s+(?!\S)|\s+`,
  ].join('|');
}

/** A rank file holds no pattern; these are the ones that go with the known files. */
export const O200K_PATTERN = wordPattern(UPPER, LOWER, String.raw`[\r\n/]`);
export const CL100K_PATTERN = [
  String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|${PREFIX}\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*`,
  String.raw`\s+(?![\s\S])|\s*[\r\n]|\s+(?!\S)|\s`,
].join('|');
export const KIMI_PATTERN = `${HAN}+|${wordPattern(`(?:(?!${HAN})${UPPER})`, `(?:(?!${HAN})${LOWER})`, String.raw`[\r\n]`)}`;

/** Compiles a tiktoken rank file: a line `BASE64 RANK` for each token. */
export function compileRankFile(text: string, pattern: string): Tables {
  const tokens: Uint8Array[] = [];
  const ranks: number[] = [];
  const bytes = new Uint8Array(text.length);
  let end = 0;
  for (const [index, line] of text.trimEnd().split(/\r?\n/).entries()) {
    const fields = /^([A-Za-z0-9+/]+)=* (\d+)$/.exec(line);
    if (!fields || fields[1]!.length % 4 === 1) throw new Error(`line ${index + 1} is not a token and its rank`);
    const token = atob(fields[1]!);
    for (let at = 0; at < token.length; at++) bytes[end++] = token.charCodeAt(at);
    tokens.push(bytes.subarray(end - token.length, end));
    ranks.push(Number(fields[2]));
  }
  return {
    kind: 'byte-level',
    split: compileSplitter([isolate(pattern)]),
    vocabulary: compileVocabulary({ tokens, rankOf: (_left, _right, merged) => ranks[merged], wholeWords: true }),
    nfc: false,
    addedTokens: [],
    size: tokens.length,
  };
}
