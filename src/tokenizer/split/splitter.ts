import { IntList } from '../int-list';

export interface Stage {
  /** At `state + class`: the next state, shifted left, and a bit for a match that ends before this character. */
  moves: Int32Array;
  /** The same for an automaton that runs on through all matches, with a bit for a cut; or `UNDECIDED`. */
  onward: Int32Array;
  cutsBefore: boolean;
  cutsAfter: boolean;
}

export interface SplitTables {
  /** The class of each code point. */
  classOf: Uint8Array;
  /** How many classes there are; also the class of the end of input. */
  classes: number;
  stages: Stage[];
  /** At `left * classes + right`: 1 if a piece always ends between the two. */
  cuttable: Uint8Array;
}

export const DEAD = 0;
export const UNDECIDED = -1;

/** Splits UTF-8 text into the pieces that are merged apart. */
export class Splitter {
  private pieces = new IntList();
  private finer = new IntList();

  constructor(private readonly tables: SplitTables) {}

  /** Where each piece of the first `length` bytes ends. The list is reused by the next call. */
  split(bytes: Uint8Array, length: number): IntList {
    this.pieces.clear();
    this.pieces.push(length);
    for (const stage of this.tables.stages) {
      const { pieces, finer } = this;
      finer.clear(length + 1);
      finer.length = refine(this.tables, stage, bytes, pieces.items, pieces.length, finer.items);
      this.pieces = finer;
      this.finer = pieces;
    }
    return this.pieces;
  }

  alwaysSplits(left: number, right: number): boolean {
    const { classOf, classes, cuttable } = this.tables;
    return cuttable[classOf[left]! * classes + classOf[right]!] === 1;
  }
}

/** Splits each piece further, writes where the parts end, and returns how many there are. */
function refine(
  tables: SplitTables,
  stage: Stage,
  bytes: Uint8Array,
  pieces: Int32Array,
  pieceCount: number,
  ends: Int32Array,
): number {
  let count = 0;
  for (let piece = 0, at = 0; piece < pieceCount; piece++) {
    const end = pieces[piece]!;
    while (at < end) {
      count = runOnward(stage.onward, tables.classOf, tables.classes, bytes, at, end, ends, count);
      at = count === 0 ? 0 : ends[count - 1]!;
      if (at < end) ends[count++] = at = nextCut(tables, stage, bytes, at, end);
    }
  }
  return count;
}

/** Adds cuts to `ends` up to the first place that needs a look back, and returns the new count. */
function runOnward(
  onward: Int32Array,
  classOf: Uint8Array,
  classes: number,
  bytes: Uint8Array,
  start: number,
  end: number,
  ends: Int32Array,
  count: number,
): number {
  let move = (classes + 1) << 1;
  for (let at = start; at < end;) {
    const byte = bytes[at]!;
    move = onward[(move >> 1) + classOf[byte < 0x80 ? byte : codePointAt(bytes, at)]!]!;
    if (move === UNDECIDED) return count;
    // Every place is written down and only cuts are kept, which leaves no branch to mispredict.
    ends[count] = at;
    count += move & 1;
    at += byte < 0x80 ? 1 : widthOf(byte);
    // Between matches no step waits for the one before it, so such text is skipped much faster.
    if (move === DEAD) while (at < end && bytes[at]! < 0x80 && onward[classOf[bytes[at]!]!] === DEAD) at++;
  }
  ends[count] = end;
  return count + Number(onward[(move >> 1) + classes] !== UNDECIDED);
}

/** The first cut after `from`, going back to the last match where a longer one fails. */
function nextCut(
  { classOf, classes }: SplitTables,
  stage: Stage,
  bytes: Uint8Array,
  from: number,
  end: number,
): number {
  const { moves, cutsBefore, cutsAfter } = stage;
  for (let start = from; start < end;) {
    let state = classes + 1;
    let matchEnd = start;
    for (let at = start; state !== DEAD; at += widthOf(bytes[at]!)) {
      const move = moves[state + (at < end ? classOf[codePointAt(bytes, at)]! : classes)]!;
      if (move & 1) matchEnd = at;
      state = move >> 1;
    }
    if (matchEnd === start) start += widthOf(bytes[start]!);
    else if (cutsBefore && start > from) return start;
    else if (cutsAfter) return matchEnd;
    else start = matchEnd;
  }
  return end;
}

function widthOf(firstByte: number): number {
  return Math.clz32(~firstByte << 24) || 1;
}

function codePointAt(bytes: Uint8Array, at: number): number {
  const ones = Math.clz32(~bytes[at]! << 24);
  let point = bytes[at]! & (0x7f >> ones);
  for (let next = 1; next < ones; next++) point = (point << 6) | (bytes[at + next]! & 0x3f);
  return point;
}
