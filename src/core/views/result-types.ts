// The library's declarations are made from this file, so it imports nothing.

export interface CountResult {
  /** The id of the model that counted, or several joined by commas. */
  model: string;
  kind: 'text' | 'request' | 'dataset' | 'session';
  /** Whether `basis` is `exact` or `reported`. */
  exact: boolean;
  /** What the number rests on. */
  basis: 'exact' | 'reported' | 'fitted' | 'partial' | 'stand-in';
  tokens: number;
  /** For requests. The five add up to `tokens`. */
  breakdown?: { system: number; messages: number; tools: number; images: number; template: number };
  /** For a dataset: how many requests were counted. */
  requests?: number;
  /** For a dataset. */
  statistics?: ResultStatistics;
  /** In dollars, as input, where a price is known. */
  cost?: number;
  /** Why the count is not exact. */
  reasons?: string[];
  notes?: string[];
  problems?: ResultProblem[];
  /** If asked for: a request's groups, a dataset's requests or a Markdown text's sections. */
  parts?: ResultPart[];
}

/** The tokens of a dataset's requests. The percentile is by nearest rank. */
export interface ResultStatistics {
  median: number;
  percentile95: number;
  maximum: number;
  heaviest: { label: string; line: number; tokens: number }[];
}

export interface ResultPart {
  /** Such as `group`, `message`, `tool`, `call`, `result`, `image` or `section`. */
  kind: string;
  label: string;
  tokens: number;
  /** From 1. */
  line?: number;
  /** The start of its text. */
  preview?: string;
  /** Why it has 0 tokens, or how its count comes about. */
  note?: string;
  /** They add up to `tokens`. */
  parts?: ResultPart[];
}

export interface ResultProblem {
  severity: 'error' | 'warning';
  message: string;
  /** From 1, in a file. */
  line?: number;
  column?: number;
}
