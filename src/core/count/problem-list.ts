import { errorAt, inOwnFile, type Problem } from '../problem';
import type { Outcome, Summary } from './report';

/** How many of a file's problems are listed. */
export const MAX_PROBLEMS = 1000;

export const LEFT_OUT = 'Left out of the total: ';

/** The problems of a file of several requests. */
export class ProblemList {
  private readonly problems: Problem[] = [];
  private readonly unreadFields = new Set<string>();
  private firstError: Problem | undefined;

  /** Adds a problem whose offsets count from `base`. */
  add(problem: Problem, base = 0): void {
    const { severity, code, message } = problem;
    const isError = severity === 'error';
    // Warnings must leave room for the requests that are left out.
    if (this.problems.length >= (isError ? MAX_PROBLEMS : MAX_PROBLEMS / 2)) return;
    if (code === 'unread') {
      // A field of the dataset's own is on every line, and is marked on the first.
      if (this.unreadFields.has(message)) return;
      this.unreadFields.add(message);
    }
    const placed = { ...problem, start: problem.start + base, end: problem.end + base };
    if (isError) this.firstError ??= inOwnFile(placed);
    this.problems.push(isError ? { ...placed, message: LEFT_OUT + message } : placed);
  }

  /** With no total, the first error is the cause. */
  outcomeWith(summary: Summary | undefined): Outcome {
    const { problems, firstError } = this;
    if (summary) return { summary, problems };
    return {
      error: firstError ?? errorAt({ start: 0, end: 0 }, 'not-a-request', 'The file holds no request.'),
      problems,
    };
  }
}
