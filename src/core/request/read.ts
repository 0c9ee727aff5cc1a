import type { JsonNode } from '../json/node';
import { Traced } from '../template/python/traced';
import { expect, Invalid, optional, required, toValue } from './fields';
import { type Entry, readBareContent, readItem, readMessage } from './messages';
import { Part, type Request } from './request';
import type { Body } from './bodies';
import { readTool } from './tools';

const readSystem = (node: JsonNode): Entry => readBareContent(node, 'system');
const readInput = (node: JsonNode): Entry => readBareContent(node, 'user');

/** Reads a body of any form into one conversation. In a dataset, a bare body may be a training example. */
export function readRequest({ node, form, bare }: Body, inDataset = false): Request {
  const request: Request = {
    node,
    messages: [],
    tools: [],
    images: [],
    parts: [],
    uncounted: [],
    mistakes: [],
    variables: new Map([['add_generation_prompt', true]]),
    effort: undefined,
    texts: undefined,
  };

  if (form === 'messages') addEntries(request, node.children, readMessage);
  else if (form === 'tools') addTools(request, node.children);
  else {
    attempt(request, () => {
      optional(expect(node, 'A request', 'object'), 'model', 'string');
      if (form === 'text' || form === 'embeddings')
        addTexts(request, required(node, form === 'text' ? 'text' : 'input', 'string', 'array'));
      else addBody(request, node, form);
    });
  }

  if (inDataset && bare && request.messages.at(-1)?.role === 'assistant')
    request.variables.set('add_generation_prompt', false);
  if (request.messages.length === 0 && request.tools.length > 0) {
    request.messages.push({ part: new Part('other', 'user', node, 'messages'), role: 'user', texts: [], calls: [] });
  }
  return request;
}

function addBody(request: Request, body: JsonNode, form: 'chat' | 'responses'): void {
  const system = optional(body, form === 'chat' ? 'system' : 'instructions', 'string', 'array');
  if (system) addEntries(request, [system], readSystem);

  if (form === 'chat') {
    const messages =
      (system ?? body.get('tools') ?? body.get('functions'))
        ? optional(body, 'messages', 'array')
        : required(body, 'messages', 'array');
    addEntries(request, messages?.children ?? [], readMessage);
  } else {
    const input = optional(body, 'input', 'string', 'array');
    if (input?.type === 'string') addEntries(request, [input], readInput);
    else addEntries(request, input?.children ?? [], readItem);
  }
  for (const key of ['tools', 'functions']) addTools(request, optional(body, key, 'array')?.children ?? []);

  for (const key of form === 'chat' ? ['previous_response_id'] : ['previous_response_id', 'conversation', 'prompt']) {
    const stored = body.get(key);
    if (!stored) continue;
    const part = new Part('other', key, stored, 'messages');
    part.skipped = 'History that the server keeps is not counted.';
    part.uncounted = true;
    request.parts.push(part);
    request.uncounted.push(part);
  }
  addVariables(
    request,
    body,
    form === 'responses' ? body.get('reasoning')?.get('effort') : body.get('reasoning_effort'),
  );
}

function addVariables(request: Request, body: JsonNode, effort: JsonNode | undefined): void {
  const { variables } = request;
  request.effort = effort && toValue(expect(effort, 'The reasoning effort', 'string', 'number'));
  const format = optional(body, 'response_format', 'object');
  if (format) variables.set('response_format', toValue(format));
  const choice = body.string('tool_choice');
  if (choice !== undefined) variables.set('tool_choice', choice);
  for (const field of optional(body, 'chat_template_kwargs', 'object')?.children ?? [])
    variables.set(field.key!, toValue(field));
}

function addEntries(request: Request, nodes: JsonNode[], read: (node: JsonNode) => Entry): void {
  for (const node of nodes) {
    const entry = remembered(request, node, read);
    if (!entry) continue;
    request.parts.push(entry.part);
    for (const image of entry.images) request.images.push(image);
    for (const part of entry.uncounted) request.uncounted.push(part);

    const last = request.messages.at(-1);
    if (entry.joins && last?.role === 'assistant') {
      request.messages[request.messages.length - 1] = { ...last, calls: [...last.calls, ...entry.messages[0]!.calls] };
    } else {
      for (const message of entry.messages) request.messages.push(message);
    }
  }
}

function addTools(request: Request, nodes: JsonNode[]): void {
  for (const node of nodes) {
    const read = remembered(request, node, readTool);
    if (!read) continue;
    request.parts.push(read.part);
    if (read.tool) request.tools.push(read.tool);
    else request.uncounted.push(read.part);
  }
}

function addTexts(request: Request, source: JsonNode): void {
  request.texts = (source.type === 'array' ? source.children : [source]).map((node) => {
    const part = new Part('text', 'text', node, 'messages', undefined, expect(node, 'A text', 'string').text);
    request.parts.push(part);
    return new Traced(node.text, part);
  });
}

/** Reads a node once for as long as no edit touches it. */
function remembered<T>(request: Request, node: JsonNode, read: (node: JsonNode) => T): T | undefined {
  const memo = node.memo as { read: unknown; value: T } | undefined;
  if (memo?.read === read) return memo.value;
  const value = attempt(request, () => read(node));
  if (value) node.memo = { read, value };
  return value;
}

function attempt<T>(request: Request, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Invalid)) throw error;
    request.mistakes.push({ message: error.message, node: error.node });
    return undefined;
  }
}
