import { type Program, UnsupportedPipeline } from './program';

/** One splitting step of a tokenizer. */
export interface SplitRule {
  /** A JavaScript pattern, read with the `u` flag. */
  pattern: string;
  cutsBefore: boolean;
  cutsAfter: boolean;
  /** Text between matches is thrown away. */
  dropsGaps?: boolean;
}

export const DEAD = 0;
export const START = 1;
const MAX_STATES = 1000;

interface Move {
  to: number;
  /** A match ends just before the character that this move reads. */
  matched: boolean;
}

/** Moves by state and class. The last class is the end of input. */
export type Automaton = Move[][];

export function determinize(program: Program, members: boolean[][]): Automaton {
  const states: number[][] = [[], [program.start]];
  const numbers = new Map(states.map((threads, index) => [threads.join(), index]));
  const automaton: Automaton = [];

  for (const threads of states) {
    if (states.length > MAX_STATES) throw new UnsupportedPipeline('too many states');
    automaton.push(
      [...members, []].map((inSet) => {
        const { survivors, matched } = step(program, threads, inSet);
        const key = survivors.join();
        if (!numbers.has(key)) numbers.set(key, states.push(survivors) - 1);
        return { to: numbers.get(key)!, matched };
      }),
    );
  }
  return automaton;
}

/** Runs threads over one character, best first. A match ends all the threads after it. */
function step(program: Program, threads: number[], inSet: boolean[]): { survivors: number[]; matched: boolean } {
  const survivors = new Set<number>();
  const visited = new Set<number>();

  function reachesMatch(at: number): boolean {
    if (visited.has(at)) return false;
    visited.add(at);
    const instruction = program.instructions[at]!;
    switch (instruction.op) {
      case 'match':
        return true;
      case 'fork':
        return instruction.choices.some(reachesMatch);
      case 'peek':
        return Boolean(inSet[instruction.set]) !== instruction.negate && reachesMatch(instruction.next);
      case 'take':
        if (inSet[instruction.set]) survivors.add(instruction.next);
        return false;
    }
  }

  const matched = threads.some(reachesMatch);
  return { survivors: [...survivors], matched };
}

/** Whether a character of this class starts a match, whatever follows it. */
export function alwaysMatches(automaton: Automaton, first: number): boolean {
  const afterFirst = automaton[automaton[START]![first]!.to]!;
  return afterFirst.every((move) => move.matched);
}
