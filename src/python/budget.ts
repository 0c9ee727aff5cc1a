/** What Python would raise, or a limit that was passed. The message is for the user. */
export class PythonError extends Error {}

/** A limit on a template's work. */
export class LimitError extends PythonError {}

export interface Limits {
  steps: number;
  /** The longest string or list. */
  length: number;
}

// Rendering is synchronous, so one budget serves every operation without being passed around.
let stepsLeft = Infinity;
let maxLength = Infinity;

export function withLimits<T>(limits: Limits, work: () => T): T {
  stepsLeft = limits.steps;
  maxLength = limits.length;
  try {
    return work();
  } catch (error) {
    // The engine's own limits: its stack, and the size of a string, list or integer.
    throw error instanceof RangeError ? new LimitError('it nests too deeply or builds too large a value') : error;
  } finally {
    stepsLeft = maxLength = Infinity;
  }
}

export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft < 0) throw new LimitError('it passed the limit on steps');
}

export function checkLength(length: number): void {
  if (length > maxLength) throw new LimitError('it passed the limit on output');
}
