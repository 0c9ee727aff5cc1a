/**
 * Remembers the shapes of short pieces. A shape has a bit for each byte that ends a token, so its
 * highest bit tells the piece's length. An entry is seven integers of a piece's bytes and its shape.
 */
const ENTRY_SIZE = 8;
const SHAPE = ENTRY_SIZE - 1;
const ENTRY_BITS = 16;

export const MAX_CACHED_LENGTH = SHAPE * 4;

/** Bytes are read as whole integers, which may reach this far past the text. */
export const READ_AHEAD = 12;

/** At `8 + n`: the mask for an integer of which `n` bytes belong to the piece. */
const MASKS = Int32Array.from({ length: 8 + MAX_CACHED_LENGTH + 1 }, (_, index) =>
  index >= 12 ? -1 : (1 << (8 * Math.max(index - 8, 0))) - 1,
);

export function createPieceCache(): Int32Array {
  return new Int32Array(ENTRY_SIZE << ENTRY_BITS);
}

/**
 * Writes each piece's shape, or for a miss a negative number to pass to `remember`, and returns the
 * tokens of the hits. It calls nothing slow, which lets V8 optimize it early in a first count.
 */
export function lookUp(
  cache: Int32Array,
  text: DataView,
  ends: Int32Array,
  pieces: number,
  shapes: Int32Array,
): number {
  let tokens = 0;
  for (let index = 0, start = 0; index < pieces; start = ends[index++]!) {
    const fullLength = ends[index]! - start;
    const length = Math.min(fullLength, MAX_CACHED_LENGTH);

    // Most pieces fit in three integers, which are read without a branch to mispredict.
    const first = integerAt(text, start, length, 0);
    const second = integerAt(text, start, length, 4);
    const third = integerAt(text, start, length, 8);
    let hash = Math.imul(first, 0x9e3779b1) ^ Math.imul(second, 0x85ebca6b) ^ Math.imul(third, 0xc2b2ae35);
    for (let at = 12; at < length; at += 4) hash = Math.imul(hash ^ integerAt(text, start, length, at), 0x9e3779b1);
    const entry = (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> (32 - ENTRY_BITS)) * ENTRY_SIZE;

    const shape = cache[entry + SHAPE]!;
    let difference = (cache[entry]! ^ first) | (cache[entry + 1]! ^ second) | (cache[entry + 2]! ^ third);
    for (let at = 12; at < length; at += 4)
      difference |= cache[entry + (at >> 2)]! ^ integerAt(text, start, length, at);
    difference |= (32 - Math.clz32(shape)) ^ fullLength;

    const miss = (Math.clz32(difference) >> 5) - 1;
    shapes[index] = (shape & ~miss) | (~entry & miss);
    tokens += countBits(shape & ~miss);
  }
  return tokens;
}

export function remember(
  cache: Int32Array,
  miss: number,
  text: DataView,
  start: number,
  length: number,
  shape: number,
): void {
  const entry = ~miss;
  for (let at = 0; at < 12 || at < length; at += 4) cache[entry + (at >> 2)] = integerAt(text, start, length, at);
  cache[entry + SHAPE] = shape;
}

function integerAt(text: DataView, start: number, length: number, at: number): number {
  return text.getInt32(start + at, true) & MASKS[8 + length - at]!;
}

function countBits(bits: number): number {
  const twos = bits - ((bits >> 1) & 0x55555555);
  const fours = (twos & 0x33333333) + ((twos >> 2) & 0x33333333);
  return Math.imul((fours + (fours >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}
