import { MAX_CACHED_LENGTH } from './cache-layout';
import type { IntList } from './int-list';
import { createCacheMemory, createPieceCache, type PieceCache } from './piece-cache';
import type { Scheme, Splitter } from './scheme';
import { continuesCharacter, utf8 } from './utf8';
import { createWorkspace, type Workspace } from './workspace';

const USUAL_CAPACITY = 1 << 16;
const MAX_BYTES_PER_UNIT = 3;

/** Encodes text that is normalized and holds no added tokens. */
export class Encoder {
  private readonly workspace: Workspace;
  private readonly splitter: Splitter;
  private readonly cache: PieceCache;

  constructor(
    private readonly scheme: Scheme,
    private readonly capacity = USUAL_CAPACITY,
    private readonly memory = createCacheMemory(),
  ) {
    this.workspace = createWorkspace(capacity);
    this.splitter = scheme.createSplitter(this.workspace);
    this.cache = createPieceCache(memory, this.workspace);
  }

  /** This encoder or, for a text too long for its buffers, one to use once. */
  sizedFor(text: string): Encoder {
    const needed = text.length * MAX_BYTES_PER_UNIT <= this.capacity ? 0 : utf8.encode(text).length;
    return needed <= this.capacity ? this : new Encoder(this.scheme, needed, this.memory);
  }

  count(text: string, previous: string | undefined): number {
    const { missed } = this.cache;
    let count = this.cache.lookUp(this.split(text, previous));
    for (let miss = 0; missed[miss]! >= 0; miss++) count += this.encodePiece(missed[miss]!).length;
    return count;
  }

  /** Adds to `tokenEnds` the offset at which each token ends, plus `base`. */
  addEnds(text: string, previous: string | undefined, base: number, tokenEnds: number[]): void {
    const { ends, coarser: shapes } = this.workspace;
    const first = tokenEnds.length;
    const pieces = this.split(text, previous);
    this.cache.lookUpShapes(pieces, shapes);

    for (let piece = 0, start = 0; piece < pieces; start = ends[piece++]!) {
      let shape = shapes[piece]!;
      if (shape === 0) {
        const { items, length } = this.encodePiece(piece);
        for (let token = 0; token < length; token++) tokenEnds.push(base + items[token]!);
      }
      for (; shape > 0; shape &= shape - 1) tokenEnds.push(base + start + 32 - Math.clz32(shape & -shape));
    }
    if (ends[pieces - 1] !== text.length) this.toCharacterOffsets(tokenEnds, first, base);
  }

  /** Loads the text as UTF-8, and returns how many pieces it has. */
  private split(text: string, previous: string | undefined): number {
    return this.splitter(utf8.encodeInto(text, this.workspace.bytes).written, text, previous);
  }

  /** Encodes a piece that the cache has missed, and returns where its tokens end. */
  private encodePiece(piece: number): IntList {
    const { bytes, ends, marks } = this.workspace;
    const start = piece === 0 ? 0 : ends[piece - 1]!;
    const length = ends[piece]! - start;
    const tokens = this.scheme.encode(bytes, start, start + length, marks[piece]!);

    if (length <= MAX_CACHED_LENGTH) {
      let shape = 0;
      let repeated = 0;
      for (let token = 0; token < tokens.length; token++) {
        const bit = 1 << (tokens.items[token]! - start - 1);
        repeated |= shape & bit;
        shape |= bit;
      }
      this.cache.remember(piece, start, length, tokens.length, repeated === 0 ? shape : 0);
    }
    return tokens;
  }

  private toCharacterOffsets(tokenEnds: number[], first: number, base: number): void {
    const { bytes } = this.workspace;
    for (let token = first, at = 0, offset = base; token < tokenEnds.length; token++) {
      for (const end = tokenEnds[token]! - base; at < end; at++) {
        const byte = bytes[at]!;
        if (!continuesCharacter(byte)) offset += byte >= 0xf0 ? 2 : 1;
      }
      tokenEnds[token] = offset;
    }
  }
}
