import type { JsonNode } from '../json/node';
import { SCHEMA_KEYS } from './tools';

/** A value that stands for one request, and how to read it. */
export interface Body {
  node: JsonNode;
  form: 'chat' | 'responses' | 'text' | 'embeddings' | 'messages' | 'tools';
  /** Stands alone, not under `body` or `params`. */
  bare: boolean;
}

/** The requests that a JSON value holds; none if it is some other kind of data. */
export function findBodies(node: JsonNode, url?: string): Body[] {
  const form = formOf(node, url);
  if (form) return [{ node, form, bare: true }];

  const list = node.type === 'array' ? node : node.get('requests');
  if (list?.type === 'array') {
    const bodies = list.children.map((item) => (item.type === 'object' ? findBodies(item) : []));
    // A bad entry must be reported, not passed over.
    const known =
      bodies.some((found) => found.length > 0) && (list !== node || bodies.every((found) => found.length > 0));
    return known ? bodies.flatMap((found, index) => (found.length > 0 ? found : [asChat(list.children[index]!)])) : [];
  }

  for (const key of ['body', 'params', 'result']) {
    const inner = node.get(key);
    const innerForm = inner?.type === 'object' && formOf(inner, node.string('url'));
    if (inner && innerForm) return [{ node: inner, form: innerForm, bare: false }];
  }
  return [];
}

export function asChat(node: JsonNode): Body {
  return { node, form: 'chat', bare: false };
}

function formOf(node: JsonNode, url: string | undefined): Body['form'] | undefined {
  if (node.type === 'array') {
    if (!node.children.every(({ type }) => type === 'object')) return undefined;
    return node.children.some(isMessage) ? 'messages' : node.children.some(isTool) ? 'tools' : undefined;
  }
  const model = node.string('model');
  if (model !== undefined && node.string('text') !== undefined) return 'text';

  // Translation and configuration files have keys such as "model", "messages" and "input" too.
  const hasUsualFields =
    node.children.filter(({ key }) => USUAL_FIELDS.has(key!)).length > node.children.length * (2 / 3);
  const messages = node.get('messages');
  if (messages) {
    const items = messages.type === 'array' ? messages.children : undefined;
    const hasRoles = items?.some(
      (item) => ROLE.test(item.string('role') ?? '') || (item.get('role') && item.get('content')),
    );
    const namesModel = model !== undefined && (items !== undefined || /^\S*[\d/-]\S*$/.test(model));
    return hasRoles || namesModel || (items?.length === 0 && hasUsualFields) ? 'chat' : undefined;
  }

  const input = node.get('input');
  const hasInput = input?.type === 'string' || input?.type === 'array';
  if (hasInput && (url ? /\/embeddings\b/.test(url) : /embed/i.test(model ?? ''))) return 'embeddings';
  if (hasInput && (/\/responses\b/.test(url ?? '') || input.children.some(isMessage))) return 'responses';
  const marks = [hasInput, model !== undefined, node.string('instructions') !== undefined];
  if (hasUsualFields && marks.filter(Boolean).length > 1) return 'responses';

  if ((node.get('tools') ?? node.get('functions'))?.children.some(isTool)) return input ? 'responses' : 'chat';
  return hasUsualFields && model !== undefined && node.get('system') ? 'chat' : undefined;
}

const USUAL_FIELDS = new Set(
  `model messages system input instructions tools tool_choice parallel_tool_calls reasoning reasoning_effort thinking text
  response_format max_tokens max_completion_tokens max_output_tokens temperature top_p stream store metadata include user
  truncation previous_response_id conversation prompt_cache_key service_tier background`.split(/\s+/),
);

const ROLE = /^(system|developer|user|assistant|tool|function)$/;

function isMessage(node: JsonNode): boolean {
  return (
    ROLE.test(node.string('role') ?? '') && node.children.some(({ key }) => key === 'content' || key === 'tool_calls')
  );
}

function isTool(node: JsonNode): boolean {
  if (node.string('type') === 'function' && node.get('function')?.string('name') !== undefined) return true;
  if (node.key !== undefined || node.string('name') === undefined) return false;
  const hasSchema = (key: string): boolean => {
    const schema = node.get(key);
    return schema?.type === 'object' && (key !== 'parameters' || schema.string('type') === 'object');
  };
  return SCHEMA_KEYS.some(hasSchema);
}

/** Whether a value that is no longer a request still has the marks of one that is being edited. */
export function resemblesRequest(node: JsonNode): boolean {
  const hasRoles = (list: JsonNode): boolean =>
    list.type === 'array' && list.children.some((item) => item.get('role') ?? item.get('content'));
  return node.get('model') !== undefined || hasRoles(node) || node.children.some(hasRoles);
}

const QUOTE = `["'“”‘’]?`;
const key = (names: string): string => `(?:${names})${QUOTE}\\s*:\\s*`;
const REQUEST_MARKS = new RegExp(
  [
    `${key('role')}${QUOTE}(?:system|developer|user|assistant|tool)\\b`,
    `${key('input_schema|inputSchema')}\\{`,
    `${key('model')}${QUOTE}[\\w.]*[\\d/-][^]{0,400}?\\W${key('messages|input|text')}`,
  ].join('|'),
);

/** Whether JSON that does not parse was meant as a request. */
export function looksLikeRequest(text: string): boolean {
  return REQUEST_MARKS.test(text);
}

const REQUEST_KEYS =
  /"(?:messages|role|model|input|instructions|tools|functions?|input_schema|inputSchema|parameters)"/;

/** A quick test that rules out most JSON without parsing it. */
export function mayHoldRequest(text: string): boolean {
  return REQUEST_KEYS.test(text) || looksLikeRequest(text);
}
