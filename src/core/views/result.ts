import { isExact } from '../basis';
import type { Summary } from '../count/report';
import type { CountResult, ResultProblem } from './result-types';

/** A count as `count --json` prints it and as the library gives it. What does not apply is left out. */
export function resultOf(summary: Summary, problems: ResultProblem[]): CountResult {
  const { model, kind, basis, tokens, breakdown, requests, cost, caveats, notes } = summary;
  return {
    model: model.id,
    kind,
    exact: isExact(basis),
    basis,
    tokens,
    ...(breakdown && { breakdown }),
    ...(requests !== undefined && { requests }),
    ...(cost !== undefined && { cost }),
    ...(caveats.length > 0 && { reasons: caveats.map(({ message }) => message) }),
    ...(notes.length > 0 && { notes }),
    ...(problems.length > 0 && { problems }),
  };
}
