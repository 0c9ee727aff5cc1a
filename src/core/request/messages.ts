import type { JsonNode } from '../json/node';
import { Traced } from '../template/python/traced';
import { expect, Invalid, optional, required } from './fields';
import { measureImage } from './image';
import { type Image, type Message, Part, type Role } from './request';
import { readCall } from './tools';

/** What one entry of a body's messages gives. */
export interface Entry {
  part: Part;
  messages: Message[];
  images: Image[];
  uncounted: Part[];
  /** A Responses call, which joins an assistant message just before it. */
  joins?: boolean;
}

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['assistant', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

export function readMessage(node: JsonNode): Entry {
  expect(node, 'A message', 'object');
  const written = required(node, 'role', 'string');
  const role = ROLES.get(written.text);
  if (!role)
    throw new Invalid(
      `Unknown role "${written.text.slice(0, 40)}". Use system, developer, user, assistant or tool.`,
      written,
    );

  const part = new Part(
    role === 'tool' ? 'result' : 'message',
    written.text,
    node,
    role === 'system' ? 'system' : 'messages',
  );
  const entry = entryOf(part);
  const message = messageOf(part, role);
  message.name = optional(node, 'name', 'string')?.text;
  message.toolCallId = optional(node, 'tool_call_id', 'string')?.text;

  // Some providers put an object under `reasoning`, which is not text for a template.
  const reasoning = optional(node, 'reasoning_content', 'string') ?? node.get('reasoning');
  if (reasoning?.type === 'string') message.reasoning = textPart('reasoning', reasoning, reasoning.text, part);

  readContent(optional(node, 'content', 'string', 'array', 'object'), message, entry);
  for (const call of optional(node, 'tool_calls', 'array')?.children ?? []) message.calls.push(readCall(call, part));
  const olderCall = optional(node, 'function_call', 'object');
  if (olderCall) message.calls.push(readCall(olderCall, part));
  return finish(entry, message);
}

/** Reads content that stands outside any message: `system`, `instructions` or a string `input`. */
export function readBareContent(node: JsonNode, role: Role): Entry {
  const part = new Part('message', role, node, role === 'system' ? 'system' : 'messages');
  const entry = entryOf(part);
  const message = messageOf(part, role);
  readContent(node, message, entry);
  return finish(entry, message);
}

/** Reads an item of a Responses body's `input`. */
export function readItem(node: JsonNode): Entry {
  const type = optional(expect(node, 'An input item', 'object'), 'type', 'string')?.text;
  if (type === 'message' || (type === undefined && !node.get('id')) || node.get('role')) return readMessage(node);

  if (type === 'function_call' || type === 'custom_tool_call') {
    const call = readCall(node, undefined);
    return { ...entryOf(call.part), messages: [{ ...messageOf(call.part, 'assistant'), calls: [call] }], joins: true };
  }
  if (type === 'function_call_output' || type === 'custom_tool_call_output') {
    const entry = entryOf(new Part('result', 'tool', node, 'messages'));
    readResult(entry.part, 'call_id', 'output', entry);
    return entry;
  }
  const entry = entryOf(new Part('other', type ?? 'item', node, 'messages'));
  leaveUncounted(entry.part, entry);
  return entry;
}

function entryOf(part: Part): Entry {
  return { part, messages: [], images: [], uncounted: [] };
}

function messageOf(part: Part, role: Role): Message {
  return { part, role, texts: [], calls: [], name: undefined, toolCallId: undefined, reasoning: undefined };
}

function finish(entry: Entry, message: Message): Entry {
  const hasImage = entry.images.some(({ part }) => part.parent === message.part);
  if (message.role === 'tool' || message.texts.length > 0 || message.calls.length > 0 || hasImage)
    entry.messages.push(message);
  else if (entry.messages.length === 0) entry.part.skipped = 'A message with no text, image or tool call adds nothing.';
  return entry;
}

function readContent(content: JsonNode | undefined, message: Message, entry: Entry): void {
  if (!content) return;
  for (const block of content.type === 'array' ? content.children : [content]) {
    if (block.type !== 'null') readBlock(expect(block, 'A content block', 'string', 'object'), message, entry);
  }
}

function readBlock(block: JsonNode, message: Message, entry: Entry): void {
  const { part } = message;
  const untyped = block.type === 'string' || block.get('text') ? 'text' : 'block';
  const type = optional(block, 'type', 'string')?.text ?? untyped;
  switch (type) {
    case 'text':
    case 'input_text':
    case 'output_text': {
      const text = block.type === 'string' ? block.text : optional(block, 'text', 'string')?.text;
      if (text) message.texts.push(textPart('text', block, text, part));
      return;
    }
    case 'image':
    case 'image_url':
    case 'input_image':
      return readImage(block, part, entry);
    case 'tool_use':
      message.calls.push(readCall(block, part));
      return;
    case 'tool_result':
      return readResult(new Part('result', 'tool', block, 'messages', part), 'tool_use_id', 'content', entry);
    default:
      return leaveUncounted(new Part('other', type, block, part.group, part, block.string('thinking')), entry);
  }
}

function readResult(part: Part, idKey: string, contentKey: string, entry: Entry): void {
  const message = messageOf(part, 'tool');
  message.toolCallId = optional(part.node, idKey, 'string')?.text;
  readContent(optional(part.node, contentKey, 'string', 'array', 'object'), message, entry);
  entry.messages.push(message);
}

function readImage(block: JsonNode, parent: Part, entry: Entry): void {
  const holder = optional(block, 'image_url', 'object', 'string') ?? optional(block, 'source', 'object') ?? block;
  const source =
    holder.type === 'string' ? holder : (optional(holder, 'url', 'string') ?? optional(holder, 'data', 'string'));
  if (!source) return leaveUncounted(new Part('other', 'image file', block, parent.group, parent), entry);

  const image = { part: new Part('image', 'image', block, 'images', parent), ...measureImage(source) };
  entry.images.push(image);
  if (image.tokens === 0)
    leaveUncounted(image.part, entry, 'This image cannot be read as PNG, JPEG, GIF or WebP, so it is not counted.');
}

function textPart(kind: 'text' | 'reasoning', node: JsonNode, text: string, parent: Part): Traced {
  return new Traced(text, new Part(kind, kind, node, parent.group, parent, text));
}

function leaveUncounted(
  part: Part,
  entry: Entry,
  reason = 'Only text, images, tool calls and tool results are counted.',
): void {
  part.skipped = reason;
  part.uncounted = true;
  entry.uncounted.push(part);
}
