import { IntList } from '../int-list';
import type { Splitter } from '../split/splitter';
import { Merger } from './merger';
import { createPieceCache, lookUp, MAX_CACHED_LENGTH, READ_AHEAD, remember } from './piece-cache';
import { cutAtSeams } from './seams';
import type { Vocabulary } from './vocabulary';
import { hasWord, MAX_WORD_LENGTH } from './word-table';

const USUAL_BYTES = 1 << 17;

const utf8 = new TextEncoder();

/** Encodes text that is normalized and holds no added tokens. */
export class Encoder {
  private readonly merger: Merger;
  private readonly cache = createPieceCache();
  private readonly parts = new IntList();
  private readonly shapes = new IntList();
  private bytes = Buffer.alloc(USUAL_BYTES);
  private view = new DataView(this.bytes.buffer);

  constructor(
    private readonly splitter: Splitter,
    private readonly vocabulary: Vocabulary,
  ) {
    this.merger = new Merger(vocabulary.pairs);
  }

  count(text: string): number {
    const { items, length } = this.split(text);
    const shapes = this.shapes.items;
    let count = lookUp(this.cache, this.view, items, length, shapes);
    for (let index = nextMiss(shapes, 0, length); index < length; index = nextMiss(shapes, index + 1, length)) {
      count += this.encodeMiss(index === 0 ? 0 : items[index - 1]!, items[index]!, shapes[index]!).length;
    }
    return count;
  }

  /** Adds to `ends` the offset at which each token ends, plus `base`. */
  addEnds(text: string, base: number, ends: number[]): void {
    const { items, length } = this.split(text);
    const shapes = this.shapes.items;
    const first = ends.length;
    lookUp(this.cache, this.view, items, length, shapes);

    for (let index = 0, start = 0; index < length; start = items[index++]!) {
      let shape = shapes[index]!;
      if (shape < 0) {
        const tokens = this.encodeMiss(start, items[index]!, shape);
        for (let token = 0; token < tokens.length; token++) ends.push(base + tokens.items[token]!);
      }
      for (; shape > 0; shape &= shape - 1) ends.push(base + start + 32 - Math.clz32(shape & -shape));
    }
    if (items[length - 1] !== text.length) this.toCharacterOffsets(ends, first, base);
  }

  /** Loads the text as UTF-8 and finds where its pieces end. */
  private split(text: string): IntList {
    const fits = text.length * 3 + READ_AHEAD <= USUAL_BYTES;
    if (!fits || this.bytes.length > USUAL_BYTES) {
      this.bytes = Buffer.alloc(fits ? USUAL_BYTES : Buffer.byteLength(text) + USUAL_BYTES);
      this.view = new DataView(this.bytes.buffer);
    }
    const { bytes, parts } = this;
    const { written } = utf8.encodeInto(text, bytes);
    let pieces = this.splitter.split(bytes, written);

    const { joins } = this.vocabulary;
    if (joins && written > text.length * 1.1) {
      parts.clear(pieces.length + Math.ceil(written / 3));
      parts.length = cutAtSeams(joins, bytes, pieces.items, pieces.length, parts.items);
      pieces = parts;
    }
    this.shapes.clear(pieces.length);
    return pieces;
  }

  /** Encodes a piece that the cache does not hold, and returns where its tokens end. */
  private encodeMiss(start: number, end: number, miss: number): IntList {
    const { bytes, merger } = this;
    const { ends } = merger;
    const length = end - start;
    if (length <= MAX_WORD_LENGTH && hasWord(this.vocabulary.words, bytes, start, length)) {
      ends.clear();
      ends.push(end);
    } else {
      merger.merge(bytes, start, end);
    }

    if (length <= MAX_CACHED_LENGTH) {
      let shape = 0;
      for (let token = 0; token < ends.length; token++) shape |= 1 << (ends.items[token]! - start - 1);
      remember(this.cache, miss, this.view, start, length, shape);
    }
    return ends;
  }

  private toCharacterOffsets(ends: number[], first: number, base: number): void {
    const { bytes } = this;
    for (let token = first, at = 0, offset = base; token < ends.length; token++) {
      for (const end = ends[token]! - base; at < end; at++) {
        const byte = bytes[at]!;
        if ((byte & 0xc0) !== 0x80) offset += byte >= 0xf0 ? 2 : 1;
      }
      ends[token] = offset;
    }
  }
}

function nextMiss(shapes: Int32Array, from: number, length: number): number {
  let index = from;
  while (index < length && shapes[index]! > 0) index++;
  return index;
}
