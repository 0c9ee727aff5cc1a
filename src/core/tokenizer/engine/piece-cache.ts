import type { Workspace } from './workspace';

// A piece's shape has a bit for each byte that ends a token, so its highest bit tells its length.
// An entry is seven integers of a piece's bytes, and its shape.
const ENTRY_SIZE = 8;
const SHAPE = 7;
const ENTRY_BITS = 16;

export const MAX_CACHED_LENGTH = 28;

/** Remembers how short pieces are encoded. */
export interface PieceCache {
  /** After `lookUp`: each piece's shape, or a negative number if it was missed. */
  shapes: Int32Array;
  /** After `lookUp`: the indexes of the missed pieces, ending with -1. */
  missed: Int32Array;
  /** Returns the tokens of the pieces that it finds. It calls nothing slow, so V8 optimizes it early. */
  lookUp(pieces: number): number;
  remember(piece: number, start: number, length: number, shape: number): void;
}

export function createEntries(): Int32Array {
  // Fresh memory that is read and then written faults twice a page, which costs five times this.
  return new Int32Array(ENTRY_SIZE << ENTRY_BITS).fill(0);
}

export function createPieceCache(storage: Int32Array, workspace: Workspace): PieceCache {
  const entries = storage;
  const { bytes, ends } = workspace;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const shapes = new Int32Array(ends.length);
  const missed = new Int32Array(ends.length + 1);
  // At `8 + n`: the mask for an integer of which `n` bytes belong to the piece.
  const masks = new Int32Array(8 + MAX_CACHED_LENGTH + 1).fill(-1, 12);
  masks.set([0xff, 0xffff, 0xffffff], 9);

  const integerAt = (start: number, length: number, at: number): number =>
    view.getInt32(start + at, true) & masks[8 + length - at]!;

  const lookUp = (pieces: number): number => {
    let tokens = 0;
    let misses = 0;
    for (let piece = 0, start = 0; piece < pieces; start = ends[piece++]!) {
      const fullLength = ends[piece]! - start;
      const length = Math.min(fullLength, MAX_CACHED_LENGTH);

      // Most pieces fit in three integers, which are read without a branch to mispredict.
      const first = integerAt(start, length, 0);
      const second = integerAt(start, length, 4);
      const third = integerAt(start, length, 8);
      let hash = Math.imul(first, 0x9e3779b1) ^ Math.imul(second, 0x85ebca6b) ^ Math.imul(third, 0xc2b2ae35);
      for (let at = 12; at < length; at += 4) hash = Math.imul(hash ^ integerAt(start, length, at), 0x9e3779b1);
      const entry = (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> (32 - ENTRY_BITS)) * ENTRY_SIZE;

      const shape = entries[entry + SHAPE]!;
      let difference = (entries[entry]! ^ first) | (entries[entry + 1]! ^ second) | (entries[entry + 2]! ^ third);
      for (let at = 12; at < length; at += 4) difference |= entries[entry + (at >> 2)]! ^ integerAt(start, length, at);

      if ((difference | ((32 - Math.clz32(shape)) ^ fullLength)) === 0) {
        shapes[piece] = shape;
        tokens += countBits(shape);
      } else {
        shapes[piece] = ~entry;
        missed[misses++] = piece;
      }
    }
    missed[misses] = -1;
    return tokens;
  };

  const remember = (piece: number, start: number, length: number, shape: number): void => {
    const entry = ~shapes[piece]!;
    for (let at = 0; at < 12 || at < length; at += 4) entries[entry + (at >> 2)] = integerAt(start, length, at);
    entries[entry + SHAPE] = shape;
  };

  return { shapes, missed, lookUp, remember };
}

function countBits(bits: number): number {
  const twos = bits - ((bits >> 1) & 0x55555555);
  const fours = (twos & 0x33333333) + ((twos >> 2) & 0x33333333);
  return Math.imul((fours + (fours >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}
