import { buildAlphabet } from './alphabet';
import { alwaysMatches, type Automaton, DEAD, determinize, type SplitRule, START } from './determinize';
import { addOnwardRows } from './onward';
import { compileProgram, UnsupportedPipeline } from './program';
import { ASCII, type SplitTables, type Stage } from './split-tables';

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
    for (const row of automaton) {
      for (const next of columns)
        moves.push(((dead + row[next]!.to * columns.length) << 1) | Number(row[next]!.matched));
    }
    const onwardStart = onward.length;
    addOnwardRows(onward, automaton, rule, columns);
    return { dead, start: dead + columns.length, onwardStart, cutsBefore: rule.cutsBefore, cutsAfter: rule.cutsAfter };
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

/** Whether, from every state, `right` after `left` stops the automaton just as the end of input would. */
function neverSpans(automaton: Automaton, left: number, right: number): boolean {
  return automaton.every((moves) => {
    const afterLeft = automaton[moves[left]!.to]!;
    const move = afterLeft[right]!;
    return move.to === DEAD && move.matched === afterLeft.at(-1)!.matched;
  });
}
