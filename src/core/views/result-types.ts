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
  /** In dollars, as input, where a price is known. */
  cost?: number;
  /** Why the count is not exact. */
  reasons?: string[];
  notes?: string[];
  problems?: ResultProblem[];
}

export interface ResultProblem {
  severity: 'error' | 'warning';
  message: string;
  /** From 1, in a file. */
  line?: number;
  column?: number;
}
