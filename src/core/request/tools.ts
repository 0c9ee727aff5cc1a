import type { JsonNode } from '../json/node';
import { parseJson } from '../json/parse';
import { claim } from '../template/python/traced';
import { type Dict, dictOf, type Value } from '../template/python/values';
import { expect, Invalid, optional, ownedBy, required, toDict, toValue } from './fields';
import { type Call, Part, type Tool } from './request';

export const SCHEMA_KEYS = ['input_schema', 'parameters', 'inputSchema'];

/** Reads a tool in any of its spellings. One with no name is only a part. */
export function readTool(node: JsonNode): { part: Part; tool?: Tool } {
  expect(node, 'A tool', 'object');
  const written = optional(node, 'function', 'object');
  const fields = written ?? optional(node, 'custom', 'object') ?? node;
  const name = optional(fields, 'name', 'string')?.text;
  const description = optional(fields, 'description', 'string')?.text ?? '';
  const part = new Part('tool', name || (node.string('type') ?? 'tool'), node, 'tools', undefined, description);
  if (!name) {
    part.skipped = 'A tool with no name is not counted.';
    part.uncounted = true;
    return { part };
  }
  if (written) return { part, tool: { part, definition: toDict(node, part) } };

  const schema = SCHEMA_KEYS.map((key) => optional(fields, key, 'object')).find(Boolean);
  const parameters = schema ? toValue(schema, part) : defaultSchema(node.string('type') === 'custom');
  const declared = ownedBy(
    dictOf({ name: claim(name, part), description: claim(description, part), parameters }),
    part,
  );
  return { part, tool: { part, definition: ownedBy(dictOf({ type: 'function', function: declared }), part) } };
}

function defaultSchema(custom: boolean): Value {
  if (!custom) return dictOf({ type: 'object', properties: dictOf({}) });
  return dictOf({ type: 'object', properties: dictOf({ input: dictOf({ type: 'string' }) }), required: ['input'] });
}

/** Reads a tool call: an entry of `tool_calls`, a `function_call`, a `tool_use` block or a Responses item. */
export function readCall(node: JsonNode, parent: Part | undefined): Call {
  expect(node, 'A tool call', 'object');
  const fields = optional(node, 'function', 'object') ?? optional(node, 'custom', 'object') ?? node;
  const name = required(fields, 'name', 'string').text;
  const id = (optional(node, 'call_id', 'string') ?? optional(node, 'id', 'string'))?.text;
  const given = optional(fields, 'arguments', 'string', 'object') ?? optional(fields, 'input', 'string', 'object');
  const part = new Part('call', name, node, parent?.group ?? 'messages', parent, given?.text || summarize(given));
  const call = (args: Dict, written?: Call['written']): Call => ({
    part,
    id,
    name,
    arguments: ownedBy(args, part),
    written,
  });

  if (given?.type !== 'string') return call(given ? toDict(given, part) : dictOf({}));
  const { text } = given;
  if (node.string('type')?.startsWith('custom')) return call(dictOf({ input: claim(text, part) }));

  const { roots, error } = parseJson(text, { strict: true });
  if (error?.isLimit) throw new Invalid(error.message, given);
  const object = !error && roots.length === 1 && roots[0]!.type === 'object' ? roots[0] : undefined;
  return call(object ? toDict(object, part) : dictOf(text ? { arguments: claim(text, part) } : {}), { text, object });
}

function summarize(args: JsonNode | undefined): string {
  const fields = args?.children.slice(0, 8) ?? [];
  return fields.map(({ key, text }) => `${key}: ${text.slice(0, 200) || '…'}`).join(', ');
}
