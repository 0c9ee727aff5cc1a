import type { ResultProblem } from '../core/views/result-types';
import { describeFileError } from '../node/file-system';

export const OVER_BUDGET = 1;
export const FAILED = 2;

/** A reader such as `head` may leave early. The work goes on, because the exit status is its result too. */
export function outliveReaders(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'ECONNRESET') return;
    complain(`promptscale: cannot write the output: ${describeFileError(error)}.`);
    process.exit(FAILED);
  });
}

/** Names and messages hold users' text, which must not drive the terminal. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) => (character === '\n' ? ' ' : '\ufffd'));
}

export function say(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** Prints a line of JSON for each value. */
export function sayJson(values: object[]): void {
  process.stdout.write(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
}

/** Shows a line on a terminal that the next one overwrites. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\x1b[K${text}\r`);
}

export function complain(message: string): void {
  showProgress('');
  process.stderr.write(`${printable(message)}\n`);
}

/** `file:line:column: message`, which editors and CI logs link. */
export function describeProblem(counted: string, problem: ResultProblem): string {
  const { file = counted, line, column, severity, message } = problem;
  return `${file}${line ? `:${line}:${column}` : ''}: ${severity === 'warning' ? 'warning: ' : ''}${message}`;
}

/** Lines up cells in columns. `alignments` has an `l` or an `r` for each. */
export function table(rows: string[][], alignments: string): string[] {
  const widths = Array.from(alignments, (_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  const aligned = (cell: string, column: number): string =>
    alignments[column] === 'r' ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!);
  return rows.map((row) => row.map(aligned).join('  ').trimEnd());
}
