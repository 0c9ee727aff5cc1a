/** A hash table from two numbers to a third that is not 0. A slot packs the three, of 21 bits each, into two integers. */
export type PairTable = Int32Array;

/** What a pair that is not in the table gives. Every number in the table is lower. */
export const NO_PAIR = (1 << 21) - 1;

export function createPairTable(capacity: number): PairTable {
  return new Int32Array(2 * 2 ** Math.ceil(Math.log2(capacity * 1.9 + 2)));
}

/** A pair that is added twice keeps its first value. */
export function addPair(slots: PairTable, left: number, right: number, value: number): void {
  let slot = firstSlot(slots, left, right);
  while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
  slots[slot] = left | (right << 21);
  slots[slot + 1] = (right >> 11) | (value << 10);
}

export function findPair(slots: PairTable, left: number, right: number): number {
  const low = left | (right << 21);
  for (let slot = firstSlot(slots, left, right); ; slot = (slot + 2) & (slots.length - 1)) {
    const high = slots[slot + 1]!;
    if (high === 0) return NO_PAIR;
    if (slots[slot] === low && (high & 0x3ff) === right >> 11) return high >> 10;
  }
}

function firstSlot(slots: PairTable, left: number, right: number): number {
  const hash = Math.imul(Math.imul(left, 0x9e3779b1) ^ right, 0x85ebca6b);
  return (hash >>> 9) & (slots.length - 2);
}
