import type { JsonNode, JsonType } from '../json/node';
import { claim, type Origin } from '../template/python/traced';
import { Dict, Float, toInt, type Value } from '../template/python/values';
import type { Mistake } from './request';

/** Stops the reading of one message or tool; the reader turns it into data. */
export class Invalid extends Error implements Mistake {
  constructor(
    message: string,
    readonly node: JsonNode,
  ) {
    super(message);
  }
}

const NAMES: Record<JsonType, string> = {
  object: 'an object',
  array: 'a list',
  string: 'a string',
  number: 'a number',
  boolean: 'a boolean',
  null: 'null',
};

export function expect(node: JsonNode, subject: string, ...types: JsonType[]): JsonNode {
  if (types.includes(node.type)) return node;
  throw new Invalid(
    `${subject} must be ${types.map((type) => NAMES[type]).join(' or ')}, not ${NAMES[node.type]}.`,
    node,
  );
}

export function optional(parent: JsonNode, key: string, ...types: JsonType[]): JsonNode | undefined {
  const node = parent.get(key);
  return node && !types.includes(node.type) ? expect(node, `"${key}"`, ...types) : node;
}

export function required(parent: JsonNode, key: string, ...types: JsonType[]): JsonNode {
  const node = optional(parent, key, ...types);
  if (!node) throw new Invalid(`"${key}" is missing.`, parent);
  return node;
}

const NOT_PRINTED = { style: '', text: '' };

/** The value that Python's `json.loads` would give, with all its text belonging to `origin`. */
export function toValue(node: JsonNode, origin?: Origin): Value {
  switch (node.type) {
    case 'string':
      return claim(node.text, origin);
    case 'number':
      if (/[.eE]/.test(node.text)) return new Float(Number(node.text));
      return node.text.length < 16 ? Number(node.text) + 0 : toInt(BigInt(node.text));
    case 'boolean':
      return node.text === 'true';
    case 'null':
      return null;
    case 'array':
      return node.children.map((child) => toValue(child, origin));
    case 'object':
      return toDict(node, origin);
  }
}

export function toDict(node: JsonNode, origin?: Origin): Dict {
  const dict = new Dict();
  for (const child of node.children) dict.set(child.key!, toValue(child, origin));
  return ownedBy(dict, origin);
}

/** Marks a dict and all that it holds as one part's. */
export function ownedBy(dict: Dict, origin: Origin | undefined): Dict {
  dict.origin = origin;
  dict.printed = NOT_PRINTED;
  return dict;
}
