import type { Basis } from '../basis';
import type { CountedRequest } from '../count/counted-request';
import type { Outcome } from '../count/report';
import type { Edit, Range } from '../text/chunked-text';

/** A request of a file of several, as far as lists and statistics need it. */
export interface RequestSize extends Range {
  label: string;
  tokens: number;
  basis: Basis;
}

/** Keeps the count of one kind of document current. */
export interface Counter {
  /** Called after the document's text has taken the same edit. */
  edit(edit: Edit): void;
  outcome(): Outcome;
  /** The tokens of a selection. */
  tokensOf(range: Range): number;
  /** The requests that a range touches. */
  requestsIn(range: Range): CountedRequest[];
  /** Every counted request. */
  sizes(): RequestSize[];
}
