// This file imports nothing, which lets the bundler write its constants into the hot loops.

/** A state is the offset of its row in the tables. A stage's first row is its dead state, and its second its start. */
export interface Stage {
  dead: number;
  start: number;
  onwardStart: number;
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
  /** The same for a run through all matches: the next state, how many cuts to take back, and a bit for a cut; or `UNDECIDED`. */
  onward: Int32Array;
  /** At `left * classes + right`: 1 if a piece always ends between the two. */
  cuttable: Uint8Array;
}

/** A row has a column for each ASCII character, and after those one for each class. */
export const ASCII = 0x80;
export const UNDECIDED = -1;
export const MAX_TAKEN_BACK = 3;
export const STATE_SHIFT = 3;

export function alwaysSplits({ classOf, classes, cuttable }: SplitTables, left: number, right: number): boolean {
  return cuttable[classOf[left]! * classes + classOf[right]!] === 1;
}
