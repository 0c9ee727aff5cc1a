import type { JsonNode } from '../json/node';
import type { Origin, Traced } from '../template/python/traced';
import type { Dict, Value } from '../template/python/values';

export type Role = 'system' | 'user' | 'assistant' | 'tool';

export type Group = 'system' | 'messages' | 'tools' | 'images';

export type PartKind = 'message' | 'text' | 'reasoning' | 'call' | 'result' | 'tool' | 'image' | 'other';

/** Something in a request that a user could point at and delete. */
export class Part implements Origin {
  readonly children: Part[] = [];
  /** Why it is not in the conversation. */
  skipped: string | undefined = undefined;
  /** Whether a provider would count it even so, which makes the count inexact. */
  uncounted = false;

  constructor(
    readonly kind: PartKind,
    readonly label: string,
    readonly node: JsonNode,
    readonly group: Group,
    readonly parent?: Part,
    /** The text that a preview starts from. */
    readonly text = '',
  ) {
    parent?.children.push(this);
  }
}

export interface Call {
  part: Part;
  id: string | undefined;
  name: string;
  arguments: Dict;
  /** The arguments as they were written, if they were text. */
  written: { text: string; object: JsonNode | undefined } | undefined;
}

export interface Message {
  part: Part;
  role: Role;
  texts: Traced[];
  calls: Call[];
  name?: string;
  toolCallId?: string;
  reasoning?: Traced;
}

export interface Tool {
  part: Part;
  /** `{type: "function", function: {…}}` */
  definition: Dict;
}

export interface Image {
  part: Part;
  tokens: number;
  /** Absent for an image that is not in the body, or cannot be read. */
  size?: { width: number; height: number };
  remote?: boolean;
}

/** What a prompt is laid out from. */
export interface Conversation {
  messages: Message[];
  tools: Tool[];
  /** The body's `reasoning_effort`, kept apart because a template may refuse it. */
  effort?: Value;
  /** `add_generation_prompt`, and what else the body adds to the template's variables. */
  variables: Map<string, Value>;
}

/** A fault in a request, at the value that has it. */
export interface Mistake {
  message: string;
  node: JsonNode;
}

/** All that is read from one body. */
export interface Request extends Conversation {
  node: JsonNode;
  /** Texts to count as they stand, in place of a conversation. */
  texts?: Traced[];
  images: Image[];
  /** The top-level parts, in the order of the source. */
  parts: Part[];
  /** Parts at any level that a provider would count and we do not. */
  uncounted: Part[];
  /** With any of these there is no count. */
  mistakes: Mistake[];
}
