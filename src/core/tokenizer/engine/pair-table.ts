/**
 * A hash table from two neighbouring tokens to the token they merge into.
 *
 * Tokens 0 to 255 are the bytes. A merged token's number is 256 plus the rank of its merge, so the
 * lowest number merges first. A slot packs its three 21-bit numbers into two integers.
 */
export interface PairTable {
  slots: Int32Array;
  /** Merges of two bytes, at `left * 256 + right`, where every piece starts. */
  bytePairs: Int32Array;
}

export const NO_MERGE = (1 << 21) - 1;

export function createPairTable(capacity: number): PairTable {
  const slotCount = 2 ** Math.ceil(Math.log2(capacity * 2 + 2));
  return { slots: new Int32Array(slotCount * 2), bytePairs: new Int32Array(1 << 16).fill(NO_MERGE) };
}

export function addPair({ slots, bytePairs }: PairTable, left: number, right: number, merged: number): void {
  if (left < 256 && right < 256) bytePairs[(left << 8) | right] = merged;
  let slot = firstSlot(slots, left, right);
  while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
  slots[slot] = left | (right << 21);
  slots[slot + 1] = (right >> 11) | (merged << 10);
}

export function findPair(slots: Int32Array, left: number, right: number): number {
  const low = left | (right << 21);
  for (let slot = firstSlot(slots, left, right); ; slot = (slot + 2) & (slots.length - 1)) {
    const high = slots[slot + 1]!;
    if (high === 0) return NO_MERGE;
    if (slots[slot] === low && (high & 0x3ff) === right >> 11) return high >> 10;
  }
}

function firstSlot(slots: Int32Array, left: number, right: number): number {
  const hash = Math.imul(Math.imul(left, 0x9e3779b1) ^ right, 0x85ebca6b);
  return (hash >>> 9) & (slots.length - 2);
}
