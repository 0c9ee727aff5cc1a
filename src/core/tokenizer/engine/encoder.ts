import type { IntList } from './int-list';
import { createSplitter } from '../split/splitter';
import type { Tables } from '../tables';
import { createWorkspace, type Workspace } from './workspace';
import { Merger } from '../bpe/merger';
import { createEntries, createPieceCache, MAX_CACHED_LENGTH, type PieceCache } from './piece-cache';
import { cutAtSeams } from '../bpe/seams';
import { hasWord, MAX_WORD_LENGTH } from '../bpe/word-table';

const USUAL_CAPACITY = 1 << 16;
const MAX_BYTES_PER_UNIT = 3;

const utf8 = new TextEncoder();

/** Encodes text that is normalized and holds no added tokens. */
export class Encoder {
  private readonly workspace: Workspace;
  private readonly splitBytes: (length: number) => number;
  private readonly cache: PieceCache;

  constructor(
    private readonly tables: Tables,
    private readonly capacity = USUAL_CAPACITY,
    private readonly entries = createEntries(),
    private readonly merger = new Merger(tables.vocabulary.pairs),
  ) {
    this.workspace = createWorkspace(capacity);
    this.splitBytes = createSplitter(tables.split, this.workspace);
    this.cache = createPieceCache(entries, this.workspace);
  }

  /** This encoder or, for a text too long for its buffers, one to use once. */
  sizedFor(text: string): Encoder {
    const needed = text.length * MAX_BYTES_PER_UNIT <= this.capacity ? 0 : Buffer.byteLength(text);
    return needed <= this.capacity ? this : new Encoder(this.tables, needed, this.entries, this.merger);
  }

  count(text: string): number {
    const { missed } = this.cache;
    let count = this.cache.lookUp(this.split(text));
    for (let miss = 0; missed[miss]! >= 0; miss++) count += this.encodePiece(missed[miss]!).length;
    return count;
  }

  /** Adds to `tokenEnds` the offset at which each token ends, plus `base`. */
  addEnds(text: string, base: number, tokenEnds: number[]): void {
    const { ends } = this.workspace;
    const { shapes } = this.cache;
    const first = tokenEnds.length;
    const pieces = this.split(text);
    this.cache.lookUp(pieces);

    for (let piece = 0, start = 0; piece < pieces; start = ends[piece++]!) {
      let shape = shapes[piece]!;
      if (shape < 0) {
        const { items, length } = this.encodePiece(piece);
        for (let token = 0; token < length; token++) tokenEnds.push(base + items[token]!);
      }
      for (; shape > 0; shape &= shape - 1) tokenEnds.push(base + start + 32 - Math.clz32(shape & -shape));
    }
    if (ends[pieces - 1] !== text.length) this.toCharacterOffsets(tokenEnds, first, base);
  }

  /** Loads the text as UTF-8, and returns how many pieces it has. */
  private split(text: string): number {
    const { written } = utf8.encodeInto(text, this.workspace.bytes);
    const pieces = this.splitBytes(written);
    const { joins } = this.tables.vocabulary;
    return joins && written > text.length * 1.1 ? cutAtSeams(joins, this.workspace, pieces) : pieces;
  }

  /** Encodes a piece that the cache has missed, and returns where its tokens end. */
  private encodePiece(piece: number): IntList {
    const { bytes, ends } = this.workspace;
    const tokens = this.merger.ends;
    const start = piece === 0 ? 0 : ends[piece - 1]!;
    const length = ends[piece]! - start;
    if (length <= MAX_WORD_LENGTH && hasWord(this.tables.vocabulary.words, bytes, start, length)) {
      tokens.clear();
      tokens.push(start + length);
    } else {
      this.merger.merge(bytes, start, start + length);
    }

    if (length <= MAX_CACHED_LENGTH) {
      let shape = 0;
      for (let token = 0; token < tokens.length; token++) shape |= 1 << (tokens.items[token]! - start - 1);
      this.cache.remember(piece, start, length, shape);
    }
    return tokens;
  }

  private toCharacterOffsets(tokenEnds: number[], first: number, base: number): void {
    const { bytes } = this.workspace;
    for (let token = first, at = 0, offset = base; token < tokenEnds.length; token++) {
      for (const end = tokenEnds[token]! - base; at < end; at++) {
        const byte = bytes[at]!;
        if ((byte & 0xc0) !== 0x80) offset += byte >= 0xf0 ? 2 : 1;
      }
      tokenEnds[token] = offset;
    }
  }
}
