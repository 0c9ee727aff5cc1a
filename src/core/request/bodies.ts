import type { JsonNode } from '../json/node';
import type { Dialect, Surroundings } from './dialects/dialect';
import { DIALECTS } from './dialects/table';

/** A value that stands for one request, and how to read it. */
export interface Body extends Surroundings {
  node: JsonNode;
  dialect: Dialect;
  /** Which of a record's examples it is. */
  answer?: string;
  /** The entries of a batch that it stands in, the innermost last. */
  wrappers?: JsonNode[];
  /** The model that its source names for it. */
  model?: string;
  /** The length of its text, where its offsets do not tell. */
  size?: number;
}

const WRAPPING_KEYS = ['body', 'params', 'result', 'modelInput', 'request', 'generateContentRequest'];

/** The requests that a value stands for: one, two for a pair of examples, and none if it is other data. */
export function findBodies(node: JsonNode, { address, inDataset }: Surroundings = {}): Body[] {
  const dialects = node.type === 'object' || node.type === 'array' ? DIALECTS[node.type] : [];
  const dialect = dialects.find((candidate) => candidate.recognises(node, { address, inDataset }));
  if (dialect) {
    const body = { node, dialect, address, inDataset };
    return dialect.answersIn?.(node).map((answer) => ({ ...body, answer })) ?? [body];
  }
  for (const key of WRAPPING_KEYS) {
    const inner = node.get(key);
    const bodies = inner?.type === 'object' ? findBodies(inner, { address: node.string('url') ?? address }) : [];
    if (bodies.length > 0) return bodies.map((body) => ({ ...body, wrappers: [node, ...(body.wrappers ?? [])] }));
  }
  return [];
}
