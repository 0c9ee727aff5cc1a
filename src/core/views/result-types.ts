// The library's declarations are made from this file, so it imports nothing.

export interface CountResult extends Partial<ResultSession> {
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
  /** For a dataset or a session: how many requests were counted. */
  requests?: number;
  /** For a dataset. */
  statistics?: ResultStatistics;
  /** For a session: its largest turn and, as far as they are reported, its cached input and its output. */
  peak?: number;
  cached?: number;
  output?: number;
  /** In dollars, as input, where a price is known. A session's includes its output. */
  cost?: number;
  /** For a session: what has no price, which makes `cost` a lower bound. */
  unpriced?: string[];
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
  heaviest: { label: string; file?: string; line: number; tokens: number }[];
}

/** A session's turns, and what filled its context. A weight is tokens, once for each time that they were sent. */
export interface ResultSession {
  /** The findings, the dearest first. */
  expenses: ResultExpense[];
  turns: ResultTurn[];
  heaviest: {
    label: string;
    preview: string;
    file?: string;
    line?: number;
    tokens: number;
    turns: number;
    weight: number;
    cost?: number;
  }[];
  byTool: { label: string; results: number; tokens: number; weight: number }[];
  byServer: ResultSession['byTool'];
  /** By how much the reported figures exceed the count of what the log holds. */
  unaccounted: { label: string; weight: number };
}

export interface ResultExpense {
  kind: 'miss' | 'jump' | 'part' | 'compaction';
  /** From 1. */
  turn: number;
  file: string;
  line: number;
  /** The tokens that it missed, added, sent in all, or freed. */
  tokens: number;
  /** In dollars: what a miss cost more than a hit, or what a part cost over all the turns that sent it. */
  cost?: number;
  text: string;
}

export interface ResultTurn {
  /** The log that holds it, which for a subagent's may be another than the session's. */
  file: string;
  /** As ISO 8601. */
  time?: string;
  line: number;
  thread: string;
  model?: string;
  /** `reported`, or else the count of what the log holds. */
  tokens: number;
  basis: CountResult['basis'];
  reported?: number;
  /** `reported`, less the count of what the log holds. */
  unaccounted?: number;
  /** All the input of a call for which the provider ran several iterations. The session's `tokens` cover it. */
  billed?: number;
  cached?: number;
  cacheWritten?: number;
  output?: number;
  cost?: number;
  unpriced?: string[];
  followsCompaction?: boolean;
  /** The part that grew most since the turn before it, and by how many tokens. */
  added?: { text: string; tokens: number };
  /** A compaction or a cache miss: it repeats `cacheFell` tokens that it did not read, and that `cost` so much more. */
  mark?: { prefixBroke: boolean; cacheFell?: number; cost?: number; sibling?: number; code: string; message: string };
}

export interface ResultPart {
  /** Such as `group`, `message`, `tool`, `call`, `result`, `image` or `section`. */
  kind: string;
  label: string;
  tokens: number;
  /** For a turn that another log holds: that one's path. */
  file?: string;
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
  /** Only if it is in another file than the counted one, such as a subagent's log. */
  file?: string;
  /** From 1, in a file. */
  line?: number;
  column?: number;
}
