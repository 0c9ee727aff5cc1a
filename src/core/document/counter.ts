import type { Outcome, Range } from '../count/report';
import type { RequestReport } from '../count/counted-request';
import type { Edit } from '../text/chunked-text';

/** A request of a dataset, as far as its statistics need it. */
export interface Entry extends Range {
  label: string;
  tokens: number;
}

/** Keeps the count of one kind of document current. */
export interface Counter {
  /** Called after the document's text has taken the same edit. */
  edit(edit: Edit): void;
  outcome(): Outcome;
  /** The tokens of a selection. */
  tokensOf(range: Range): number;
  /** The requests that a range touches. */
  reportsIn(range: Range): RequestReport[];
  /** Every counted request. */
  entries(): Entry[];
}

export function overlaps(a: Range, b: Range): boolean {
  return a.start <= b.end && b.start <= a.end;
}

export function covers(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
