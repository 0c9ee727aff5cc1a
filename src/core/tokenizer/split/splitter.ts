import { codePointAt, widthOf } from '../engine/utf8';
import { setAside, type Workspace } from '../engine/workspace';

/** A state is the offset of its row in the tables. A stage's first row is its dead state, and its second its start. */
export interface Stage {
  dead: number;
  start: number;
  cutsBefore: boolean;
  cutsAfter: boolean;
}

export interface SplitTables {
  /** The class of each code point. */
  classOf: Uint8Array;
  /** How many classes there are; also the class of the end of input. */
  classes: number;
  stages: Stage[];
  /** At `state + column`: the next state, shifted left, and a bit for a match that ends before this character. */
  moves: Int32Array;
  /** The same for an automaton that runs on through all matches, with a bit for a cut; or `UNDECIDED`. */
  onward: Int32Array;
  /** At `left * classes + right`: 1 if a piece always ends between the two. */
  cuttable: Uint8Array;
}

/** A row has a column for each ASCII character, and after those one for each class. */
export const ASCII = 0x80;
export const UNDECIDED = -1;

export function alwaysSplits({ classOf, classes, cuttable }: SplitTables, left: number, right: number): boolean {
  return cuttable[classOf[left]! * classes + classOf[right]!] === 1;
}

/** A function that splits the first bytes of the workspace into pieces, and returns how many there are. */
export function createSplitter(tables: SplitTables, workspace: Workspace): (length: number) => number {
  const { classOf, moves, onward, stages } = tables;
  const { bytes, ends, coarser } = workspace;
  const endColumn = ASCII + tables.classes;

  const widthAt = (at: number): number => widthOf(bytes[at]!);
  const columnAt = (at: number): number => ASCII + classOf[codePointAt(bytes, at)]!;

  /** Adds cuts up to the first place that needs a look back, and returns the new count. */
  const runOnward = (state: number, from: number, end: number, count: number): number => {
    let move = state << 1;
    for (let at = from; at < end; at++) {
      // Every place is written down and only cuts are kept, which leaves no branch to mispredict.
      ends[count] = at;
      let column = bytes[at]!;
      if (column >= ASCII) {
        column = columnAt(at);
        at += widthAt(at) - 1;
      }
      move = onward[(move >> 1) + column]!;
      if (move === UNDECIDED) return count;
      count = (count + (move & 1)) | 0;
    }
    ends[count] = end;
    return onward[(move >> 1) + endColumn] === UNDECIDED ? count : count + 1;
  };

  /** The first cut after `from`, going back to the last match where a longer one fails. */
  const nextCut = ({ dead, start: initial, cutsBefore, cutsAfter }: Stage, from: number, end: number): number => {
    for (let start = from; start < end;) {
      let matchEnd = start;
      for (let at = start, state = initial; state !== dead; at += widthAt(at)) {
        const move = moves[state + (at < end ? columnAt(at) : endColumn)]!;
        if (move & 1) matchEnd = at;
        state = move >> 1;
      }
      if (matchEnd === start) start += widthAt(start);
      else if (cutsBefore && start > from) return start;
      else if (cutsAfter) return matchEnd;
      else start = matchEnd;
    }
    return end;
  };

  const refine = (stage: Stage, pieces: number): number => {
    setAside(workspace, pieces);
    let count = 0;
    for (let piece = 0, at = 0; piece < pieces; piece++) {
      const end = coarser[piece]!;
      while (at < end) {
        count = runOnward(stage.start, at, end, count);
        at = count === 0 ? 0 : ends[count - 1]!;
        if (at < end) ends[count++] = at = nextCut(stage, at, end);
      }
    }
    return count;
  };

  return (length) => {
    ends[0] = length;
    let pieces = 1;
    for (const stage of stages) pieces = refine(stage, pieces);
    return pieces;
  };
}
