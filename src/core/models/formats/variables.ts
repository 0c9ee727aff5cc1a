import type { Request } from '../../request/request';
import { PythonError } from '../../template/python/budget';
import { toStr } from '../../template/python/print';
import { textOf } from '../../template/python/traced';
import { Dict, isTruthy, type Value } from '../../template/python/values';
import type { Conversation, Variables } from './conversation';
import type { Serving } from './prompt';

/** What a server hands a chat template beside the messages and tools. */
export function variablesFor(
  { settings, isExample }: Request,
  { messages }: Conversation,
  { isHosted }: Serving,
  effort: Value | undefined,
): Variables {
  const variables: Variables = new Map();
  variables.set('add_generation_prompt', !(isExample && messages.at(-1)?.role === 'assistant'));
  if (effort !== undefined) variables.set('reasoning_effort', effort);
  if (settings.output) variables.set('response_format', settings.output.format);
  if (settings.toolChoice?.word !== undefined) variables.set('tool_choice', settings.toolChoice.word);
  if (!isHosted) {
    variables.set('documents', settings.documents?.value ?? null);
    if (settings.opensReply !== undefined) variables.set('add_generation_prompt', settings.opensReply);
    if (settings.continuesLastMessage) variables.set('add_generation_prompt', false);
    if (settings.thinking === 'disabled' || settings.effort === 'none')
      variables.set('thinking', false).set('enable_thinking', false);
  }
  for (const [name, value] of settings.templateVariables ?? []) variables.set(name, value);
  return variables;
}

export function opensReply(variables: Variables): boolean {
  return isTruthy(variables.get('add_generation_prompt') ?? false);
}

/** The effort to think with, out of those that a format takes; none when thinking is off. */
export function thinkingEffort(variables: Variables, efforts: string[], fallback: string): string | undefined {
  const effort = textOf(toStr(variables.get('reasoning_effort') ?? fallback));
  if (effort === 'none' || variables.get('thinking') === false) return undefined;
  if (!efforts.includes(effort)) throw new PythonError(`Unknown reasoning_effort: ${effort}`);
  return effort;
}

/** The body's `response_format`, if it asks for JSON. */
export function jsonFormat(variables: Variables): { type: string; value: Dict } | undefined {
  const value = variables.get('response_format');
  if (!(value instanceof Dict)) return undefined;
  const type = textOf(toStr(value.get('type') ?? ''));
  return type === 'json_object' || type === 'json_schema' ? { type, value } : undefined;
}
