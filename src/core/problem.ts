import type { Range } from './text/chunked-text';
import type { Position } from './text/source-text';
import { lastNameIn } from './text/words';

type ProblemCode =
  | 'bad-json'
  | 'bad-byte'
  | 'bad-request'
  | 'not-a-request'
  | 'include-failed'
  | 'too-large'
  | 'unreadable'
  | 'no-model'
  | 'template-refused'
  | 'template-stopped'
  | 'unread'
  | 'message-dropped'
  | 'empty-example'
  | 'over-window'
  | 'over-budget';

/** A mistake in a user's file, at its place. */
export interface Problem extends Range {
  severity: 'error' | 'warning';
  code: ProblemCode;
  message: string;
  /** Where it starts, if it is in another file than the one that is counted. Its range is then in that file too. */
  elsewhere?: { file: string } & Position;
}

/** The place of an error that is about the model, not about any of the text. */
export const NOWHERE: Range = { start: -1, end: -1 };

/** For where only the counted file can be pointed at. One in another file is put at its start, and names its place. */
export function inOwnFile({ elsewhere, ...problem }: Problem): Problem {
  if (!elsewhere) return problem;
  return { ...problem, start: 0, end: 0, message: `${shortPlaceOf(elsewhere)}: ${problem.message}` };
}

/** Such as `agent-a.jsonl:4`. A full path would push the cause out of view. */
export function shortPlaceOf({ file, line }: NonNullable<Problem['elsewhere']>): string {
  return `${lastNameIn(file)}:${line + 1}`;
}

export function errorAt({ start, end }: Range, code: ProblemCode, message: string): Problem {
  return { severity: 'error', code, message, start, end };
}

export function warningAt(range: Range, code: ProblemCode, message: string): Problem {
  return { ...errorAt(range, code, message), severity: 'warning' };
}
