import { IntList } from '../engine/int-list';
import { findPair, NO_MERGE, type PairTable } from '../engine/pair-table';

/** Merging is quadratic, so a longer piece is taken this many bytes at a time. */
const STRIDE = 48;
const MAX_REMEMBERED = 512;

/** Byte-pair merging: joins the best-ranked neighbours, leftmost first, until none can be joined. */
export class Merger {
  /** Where each token of the last piece ends. */
  readonly ends = new IntList();

  private tokens = new Int32Array(1024);
  private merges = new Int32Array(1024);
  private next = new Int32Array(1024);
  private previous = new Int32Array(1024);
  private readonly remembered = new Map<string, number[]>();

  constructor(private readonly pairs: PairTable) {}

  /**
   * Tokens are a piece's encoding exactly when each two neighbours, merged alone, stay as they are.
   * So each stride is merged together with the last few tokens, and if the first of those comes
   * out unchanged, all before it stand too. Otherwise twice as many are merged again.
   */
  merge(bytes: Buffer, start: number, end: number): void {
    const { ends } = this;
    ends.clear();
    let done = end - start <= STRIDE * 1.5 ? end : start + STRIDE;
    this.mergeWhole(bytes, start, done);

    while (done < end) {
      done = Math.min(done + STRIDE, end);
      let kept = ends.length;
      for (let again = 2; ; again *= 2) {
        kept = Math.max(kept - again, 0);
        const firstEnd = ends.items[kept];
        ends.length = kept;
        this.mergeStride(bytes, kept === 0 ? start : ends.items[kept - 1]!, done);
        if (kept === 0 || ends.items[kept] === firstEnd) break;
      }
    }
  }

  /** Drops what was remembered, after the table has changed. */
  forget(): void {
    if (this.remembered.size > 0) this.remembered.clear();
  }

  /** A wide stride means long tokens, which come from runs such as spaces, and runs repeat. */
  private mergeStride(bytes: Buffer, start: number, end: number): void {
    if (end - start < STRIDE * 1.25) return this.mergeWhole(bytes, start, end);
    const { ends, remembered } = this;
    const key = bytes.toString('latin1', start, end);
    const known = remembered.get(key);
    if (known) {
      for (const offset of known) ends.push(start + offset);
      return;
    }
    const first = ends.length;
    this.mergeWhole(bytes, start, end);
    if (remembered.size === MAX_REMEMBERED) this.forget();
    const offsets: number[] = [];
    for (let index = first; index < ends.length; index++) offsets.push(ends.items[index]! - start);
    remembered.set(key, offsets);
  }

  private mergeWhole(bytes: Uint8Array, start: number, end: number): void {
    const length = end - start;
    if (length >= this.tokens.length) this.reserve(length * 2);
    const { tokens, merges, next, previous, ends } = this;
    const { slots, bytePairs } = this.pairs;

    // A token is known by its first byte; `merges` holds what it would become with the next one.
    for (let at = 0; at < length; at++) {
      const byte = bytes[start + at]!;
      tokens[at] = byte;
      merges[at] = at + 1 < length ? bytePairs[(byte << 8) | bytes[start + at + 1]!]! : NO_MERGE;
      next[at] = at + 1;
      previous[at] = at - 1;
    }

    for (;;) {
      // The lowest rank is found by arithmetic, because a comparison here is mispredicted too often.
      let best = NO_MERGE;
      let left = 0;
      for (let at = 0; at < length; at = next[at]!) {
        const gain = merges[at]! - best;
        const better = gain >> 31;
        best += gain & better;
        left ^= (left ^ at) & better;
      }
      if (best === NO_MERGE) break;

      const right = next[left]!;
      const after = next[right]!;
      const before = previous[left]!;
      tokens[left] = best;
      next[left] = after;
      previous[after] = left;
      merges[left] = after < length ? findPair(slots, best, tokens[after]!) : NO_MERGE;
      if (before >= 0) merges[before] = findPair(slots, tokens[before]!, best);
    }

    for (let at = 0; at < length; at = next[at]!) ends.push(start + next[at]!);
  }

  private reserve(capacity: number): void {
    this.tokens = new Int32Array(capacity);
    this.merges = new Int32Array(capacity);
    this.next = new Int32Array(capacity);
    this.previous = new Int32Array(capacity);
  }
}
