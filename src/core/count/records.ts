import type { JsonNode } from '../json/node';
import { parseJson } from '../json/parse';
import { readRequest } from '../request/read';
import { type Body, findBodies } from '../request/bodies';
import type { Chooser } from './chooser';
import type { PromptTokens } from './prompt-tokens';
import { errorAt, failure, type Outcome, type Problem, type Range } from './report';
import { countRequest, headOf, RequestReport } from './counted-request';

/** One request of a document: its report, or why it has none. */
export interface Counted {
  range: Range;
  result: RequestReport | Problem[];
}

const NOT_A_REQUEST = 'This is not a request: it has no list of "messages", no "input" and no "tools".';

export function countBody(body: Body, chooser: Chooser, inDataset: boolean, previous?: PromptTokens): Counted {
  const choice = chooser.choose(body.node.string('model'));
  return { range: body.node, result: countRequest(readRequest(body, inDataset), choice, previous) };
}

export function notARequest(node: JsonNode): Counted {
  return { range: node, result: [errorAt(headOf(node), NOT_A_REQUEST)] };
}

/** Counts a line of JSON Lines that starts at offset `base`. A blank line holds nothing. */
export function countLine(line: string, chooser: Chooser, base = 0): Counted[] {
  const { roots, error } = parseJson(line, { base });
  if (error) return [{ range: { start: base, end: base + line.length }, result: [errorAt(error, error.message)] }];
  return roots.flatMap((root) => {
    const bodies = findBodies(root);
    return bodies.length > 0 ? bodies.map((body) => countBody(body, chooser, true)) : [notARequest(root)];
  });
}

export function outcomeOf({ result }: Counted): Outcome {
  return result instanceof RequestReport ? result.outcome() : failure(...result);
}

export function reportsOf(counted: Counted[]): RequestReport[] {
  return counted.flatMap(({ result }) => (result instanceof RequestReport ? [result] : []));
}

/** In a dataset, an error leaves out one request and the rest are still counted. */
export function asLeftOut(problem: Problem): Problem {
  return problem.severity === 'error' ? { ...problem, message: `Left out of the total: ${problem.message}` } : problem;
}
