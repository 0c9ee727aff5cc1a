import type { Caveat } from '../../basis';
import type { Conversation, Tool } from '../../request/request';
import { LimitError, PythonError } from '../../template/python/budget';
import { toStr } from '../../template/python/print';
import { type Str, textOf } from '../../template/python/traced';
import { Dict, isTruthy, type Value } from '../../template/python/values';

/** Text that is tokenised alone. Most formats make one. */
export interface Segment {
  text: Str;
  /** Added tokens in it are ordinary text. */
  plain?: boolean;
}

export interface Prompt {
  segments: Segment[];
  /** What the user should know about how it was laid out. */
  note?: string;
}

export type Variables = Map<string, Value>;

/** A model's way of laying out a conversation. It refuses one by throwing a `PythonError`. */
export interface Format {
  layOut(conversation: Conversation, variables: Variables): Segment[];
  /** Why what it lays out is not the model's real prompt. */
  readonly caveat?: Caveat;
}

export function layOut(format: Format, conversation: Conversation): Prompt | { refusal: string } {
  const { messages, effort, variables } = conversation;
  if (messages.length === 0) return { segments: [] };
  const attempt = (given: Variables): Segment[] | PythonError => {
    try {
      return format.layOut(conversation, given);
    } catch (error) {
      if (error instanceof PythonError) return error;
      throw error;
    }
  };

  const first = attempt(effort === undefined ? variables : new Map([['reasoning_effort', effort], ...variables]));
  if (Array.isArray(first)) return { segments: first };
  const second = effort === undefined || first instanceof LimitError ? first : attempt(variables);
  if (Array.isArray(second)) {
    return {
      segments: second,
      note: `The model does not take the reasoning effort "${textOf(toStr(effort ?? ''))}", so it was counted without it.`,
    };
  }
  const cause = second.message.slice(0, 500);
  return {
    refusal:
      second instanceof LimitError
        ? `The chat template was stopped: ${cause}.`
        : `The chat template refuses this conversation: ${cause}`,
  };
}

export function promptText({ segments }: Prompt): string {
  return segments.map(({ text }) => textOf(text).toWellFormed()).join('');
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

/** The `function` of a tool's definition. */
export function functionOf({ definition }: Tool): Dict {
  return definition.get('function') as Dict;
}
