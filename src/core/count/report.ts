import type { Basis, Caveat } from '../basis';
import type { ModelDetails } from '../models/details';
import type { ModelEntry } from '../models/registry';
import type { PartKind } from '../request/request';
import type { Range } from '../text/chunked-text';

export type { Range };

export const GROUPS = ['system', 'messages', 'tools', 'images', 'template'] as const;

export type Breakdown = Record<(typeof GROUPS)[number], number>;

export const GROUP_LABELS: Record<keyof Breakdown, string> = {
  system: 'System',
  messages: 'Messages',
  tools: 'Tools',
  images: 'Images',
  template: 'Template',
};

/** How many of a file's problems are listed. */
export const MAX_PROBLEMS = 1000;

export interface Problem extends Range {
  severity: 'error' | 'warning';
  message: string;
}

/** The model that counted. Its details are those that hold for the request. */
export interface ModelInfo extends ModelDetails {
  id: string;
  label: string;
  /** Why this model. */
  reason: string;
  /** It overrides the model that the request names. */
  isPicked?: boolean;
}

/** The figures for a text, a request, or a dataset of many requests. */
export interface Summary {
  kind: 'text' | 'request' | 'dataset';
  tokens: number;
  model: ModelInfo;
  basis: Basis;
  /** Why the count is not exact. Empty when it is. */
  caveats: Caveat[];
  notes: string[];
  cost?: number;
  breakdown?: Breakdown;
  /** For a dataset: how many requests were counted, and how many were left out. */
  requests?: number;
  leftOut?: number;
}

/** A count, or why there is none. With both, the summary is the last good one and is out of date. */
export interface Outcome {
  summary?: Summary;
  error?: Problem;
  /** All that deserves a mark in the source, the error included. */
  problems: Problem[];
}

export interface Status extends Outcome {
  /** The tokens of the selections. */
  selected?: number;
  /** In a dataset, the request under the cursor. */
  current?: Summary;
  /** Models that the document needs and that are not on disk. */
  missing: ModelEntry[];
}

/** A line of the breakdown. Its children add up to it. */
export interface Row {
  kind: PartKind | 'total' | 'group' | 'server' | 'wrappers' | 'section' | 'request';
  label: string;
  tokens: number;
  children: Row[];
  group?: keyof Breakdown;
  /** Its place in the source. */
  range?: Range;
  /** Text that the preview is the start of. */
  text?: string;
  /** Why it shows 0, or how its count comes about. */
  note?: string;
}

/** The place of an error that is about the model, not about any of the text. */
export const NOWHERE: Range = { start: -1, end: -1 };

export function errorAt({ start, end }: Range, message: string): Problem {
  return { severity: 'error', message, start, end };
}

export function warningAt(range: Range, message: string): Problem {
  return { ...errorAt(range, message), severity: 'warning' };
}

export function failure(...problems: Problem[]): Outcome {
  return { error: problems[0], problems };
}
