import type { Segment } from '../models/formats/prompt';
import { type Origin, spansOf, textOf } from '../template/python/traced';
import type { Edit, Range } from '../text/chunked-text';
import { firstTokenFrom, TokenIndex, type TokenRun } from '../tokenizer/token-index';
import type { Tokenizer } from '../tokenizer/tokenizer';

/** Up to here a segment is simply tokenised again. */
const SHORT = 4096;

export type Tally = Map<Origin | undefined, number>;

interface Tokenised {
  text: string;
  plain: boolean;
  tokens: number[] | TokenIndex;
}

/** A prompt's tokens. Given the next version of the prompt, it recounts only what differs. */
export class PromptTokens {
  total = 0;
  private segments: Segment[] = [];
  private tokenised: Tokenised[] = [];

  constructor(readonly tokenizer: Tokenizer) {}

  update(segments: Segment[]): void {
    const old = this.tokenised;
    const same = (before: Tokenised | undefined, { text, plain = false }: Segment): boolean =>
      before?.plain === plain && before.text === textOf(text);
    const shared = Math.min(old.length, segments.length);
    let head = 0;
    while (head < shared && same(old[head], segments[head]!)) head++;
    let tail = 0;
    while (head + tail < shared && same(old.at(-1 - tail), segments.at(-1 - tail)!)) tail++;

    // Should tokenising fail, nothing half-edited is left to be reused.
    this.tokenised = [];
    this.tokenised = segments.map((segment, index) => {
      if (index < head) return old[index]!;
      if (index >= segments.length - tail) return old[index - segments.length + old.length]!;
      return this.tokenise(segment, index < old.length - tail ? old[index] : undefined);
    });
    this.segments = segments;
    this.total = this.tokenised.reduce((sum, { tokens }) => sum + countOf(tokens), 0);
  }

  /** The tokens of each origin that wrote anything. A token goes to the origin of its middle. */
  tally(): Tally {
    const tally: Tally = new Map();
    const add = (origin: Origin | undefined, tokens: number): void =>
      void tally.set(origin, (tally.get(origin) ?? 0) + tokens);
    this.segments.forEach(({ text }, index) => {
      const { tokens } = this.tokenised[index]!;
      if (typeof text === 'string' || !text.parts)
        return add(typeof text === 'string' ? undefined : text.origin, countOf(tokens));
      const spans = spansOf(text);
      const indexed = tokens instanceof TokenIndex ? tokens.tokensBefore(spans.map(({ end }) => end)) : undefined;
      let before = 0;
      spans.forEach(({ end, origin }, span) => {
        const upTo =
          span === spans.length - 1
            ? countOf(tokens)
            : (indexed?.[span] ?? firstTokenFrom(tokens as number[], end, before));
        add(origin, upTo - before);
        before = upTo;
      });
    });
    return tally;
  }

  /** The tokens around a range of the prompt's text. */
  tokensIn(range: Range): TokenRun {
    let run: TokenRun | undefined;
    let start = 0;
    let before = 0;
    for (const { text, tokens } of this.tokenised) {
      if (start < range.end && start + text.length > range.start) {
        const own =
          tokens instanceof TokenIndex
            ? tokens.tokensIn({ start: range.start - start, end: range.end - start })
            : { first: 0, start: 0, ends: tokens };
        run ??= { first: before + own.first, start: start + own.start, ends: [] };
        for (const end of own.ends) run.ends.push(start + end);
      }
      start += text.length;
      before += countOf(tokens);
    }
    return run ?? { first: 0, start: 0, ends: [] };
  }

  private tokenise(segment: Segment, old: Tokenised | undefined): Tokenised {
    const text = textOf(segment.text);
    const plain = segment.plain ?? false;
    if (text.length <= SHORT) return { text, plain, tokens: this.tokenizer.ends(text, { plain }) };
    if (!(old?.tokens instanceof TokenIndex) || old.plain !== plain)
      return { text, plain, tokens: new TokenIndex(this.tokenizer, text, plain) };
    old.tokens.edit(difference(old.text, text));
    return { text, plain, tokens: old.tokens };
  }
}

function countOf(tokens: number[] | TokenIndex): number {
  return Array.isArray(tokens) ? tokens.length : tokens.total;
}

/** The one edit that turns a text into another. Whole blocks are compared, which the engine does fast. */
function difference(before: string, after: string): Edit {
  const shared = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  for (const block of [1 << 14, 1 << 7]) {
    while (head + block <= shared && before.slice(head, head + block) === after.slice(head, head + block))
      head += block;
  }
  const lastOf = (text: string, block: number): string => text.slice(text.length - tail - block, text.length - tail);
  for (const block of [1 << 14, 1 << 7]) {
    while (head + tail + block <= shared && lastOf(before, block) === lastOf(after, block)) tail += block;
  }
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) };
}
