import { buildAlphabet } from './alphabet';
import { compileProgram, type Program, UnsupportedPipeline } from './program';
import { ASCII, type SplitTables, type Stage, UNDECIDED } from './splitter';

/** One splitting step of a tokenizer. */
export interface SplitRule {
  /** A JavaScript pattern, read with the `u` flag. */
  pattern: string;
  cutsBefore: boolean;
  cutsAfter: boolean;
  /** Text between matches is thrown away. */
  dropsGaps?: boolean;
}

const DEAD = 0;
const START = 1;
const MAX_STATES = 1000;

/** Compiles splitting rules to automata that pick the match a backtracking engine would. */
export function compileSplitter(rules: SplitRule[]): SplitTables {
  const sets: string[] = [];
  const programs = rules.map(({ pattern }) => compileProgram(pattern, sets));
  const { classOf, members } = buildAlphabet(sets);
  const automata = programs.map((program) => determinize(program, members));

  const columns = [...classOf.subarray(0, ASCII), ...members.keys(), members.length];
  const moves: number[] = [];
  const onward: number[] = [];
  const stages = rules.map((rule, index): Stage => {
    const automaton = automata[index]!;
    const matchesNothing = automaton[START]!.some((move) => move.matched);
    const losesText = rule.dropsGaps && members.some((_, first) => !alwaysMatches(automaton, first));
    if (matchesNothing || losesText) throw new UnsupportedPipeline(rule.pattern);

    const dead = moves.length;
    const pack = (to: number, flag: boolean): number => ((dead + to * columns.length) << 1) | Number(flag);
    automaton.forEach((row, state) => {
      for (const next of columns) {
        const runningOn = onwardMove(automaton, rule, state, next);
        moves.push(pack(row[next]!.to, row[next]!.matched));
        onward.push(runningOn ? pack(runningOn.to, runningOn.cuts) : UNDECIDED);
      }
    });
    return { dead, start: dead + columns.length, cutsBefore: rule.cutsBefore, cutsAfter: rule.cutsAfter };
  });

  const last = automata.at(-1);
  const cuttable = Uint8Array.from({ length: members.length ** 2 }, (_, pair) => {
    const left = Math.floor(pair / members.length);
    const right = pair % members.length;
    const startsPiece = last !== undefined && rules.at(-1)!.cutsBefore && alwaysMatches(last, right);
    return Number(startsPiece && automata.every((automaton) => neverSpans(automaton, left, right)));
  });

  return {
    classOf,
    classes: members.length,
    stages,
    moves: Int32Array.from(moves),
    onward: Int32Array.from(onward),
    cuttable,
  };
}

interface Move {
  to: number;
  /** A match ends just before the character that this move reads. */
  matched: boolean;
}

/** Moves by state and class. The last class is the end of input. */
type Automaton = Move[][];

function determinize(program: Program, members: boolean[][]): Automaton {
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

/**
 * The move that runs on from one match into the next, where that needs no look back. The dead
 * state stands for the text between matches.
 */
function onwardMove(
  automaton: Automaton,
  rule: SplitRule,
  state: number,
  next: number,
): { to: number; cuts: boolean } | undefined {
  const { to, matched } = automaton[state]![next]!;
  const underWay = state !== START && state !== DEAD;
  if (underWay && to !== DEAD) return { to, cuts: false };
  if (underWay && !matched) return undefined;

  const fresh = automaton[START]![next]!.to;
  const cuts = underWay && rule.cutsAfter;
  if (fresh === DEAD || cuts || state === START) return { to: fresh, cuts };
  return alwaysMatches(automaton, next) ? { to: fresh, cuts: rule.cutsBefore } : undefined;
}

/** Whether a character of this class starts a match, whatever follows it. */
function alwaysMatches(automaton: Automaton, first: number): boolean {
  const afterFirst = automaton[automaton[START]![first]!.to]!;
  return afterFirst.every((move) => move.matched);
}

/** Whether, from every state, `right` after `left` stops the automaton just as the end of input would. */
function neverSpans(automaton: Automaton, left: number, right: number): boolean {
  return automaton.every((moves) => {
    const afterLeft = automaton[moves[left]!.to]!;
    const move = afterLeft[right]!;
    return move.to === DEAD && move.matched === afterLeft.at(-1)!.matched;
  });
}
