import type { JsonNode } from '../json/node';
import { parseJson } from '../json/parse';
import { claim } from '../template/python/traced';
import { type Dict, dictOf } from '../template/python/values';
import { Invalid } from './fields';
import type { Group, Part } from './part';
import type { Reading } from './reading';
import type { Call } from './request';
import { ownedBy, toDict } from './values';

/** A tool call as some dialect has it. */
export interface WrittenCall {
  node: JsonNode;
  id: string | undefined;
  name: string;
  /** An object, or text. */
  arguments: JsonNode | undefined;
  /** The text is a custom tool's one input, not JSON. */
  isFreeform?: boolean;
}

export function callOf(reading: Reading, under: Part | Group, written: WrittenCall): Call {
  const { node, id, name, arguments: given } = written;
  const part = reading.part('call', name, node, under, given?.text || summarize(given));
  const call = (args: Dict, source?: Call['written']): Call => ({
    type: 'call',
    part,
    id,
    name,
    arguments: ownedBy(args, part),
    written: source,
  });

  if (given?.type !== 'string') return call(given ? toDict(given, part) : dictOf({}));
  const { text } = given;
  if (written.isFreeform) return call(dictOf({ input: claim(text, part) }));

  const { roots, error } = parseJson(text, { grammar: 'python' });
  if (error?.isLimit) throw new Invalid(error.message, given);
  const object = !error && roots.length === 1 && roots[0]!.type === 'object' ? roots[0] : undefined;
  return call(object ? toDict(object, part) : dictOf(text ? { arguments: claim(text, part) } : {}), { text, object });
}

/** The value of JSON that is written inside a string. */
export function parseEmbedded(field: JsonNode): JsonNode {
  const { roots, error } = parseJson(field.text);
  if (!error && roots.length === 1) return roots[0]!;
  throw new Invalid(`"${field.key}" is a string, but not one of JSON. ${error?.message ?? ''}`.trim(), field);
}

function summarize(args: JsonNode | undefined): string {
  const fields = args?.children.slice(0, 8) ?? [];
  return fields.map(({ key, text }) => `${key}: ${text.slice(0, 200) || '…'}`).join(', ');
}
