import type { Basis, Caveat } from '../basis';
import type { Location } from '../location';
import type { ModelDetails } from '../models/details';
import type { ModelEntry } from '../models/registry';
import type { Problem } from '../problem';
import type { Group, PartKind } from '../request/part';

export const GROUPS: readonly Group[] = ['system', 'messages', 'tools', 'images', 'template'];

export type Breakdown = Record<Group, number>;

export function emptyBreakdown(): Breakdown {
  return { system: 0, messages: 0, tools: 0, images: 0, template: 0 };
}

export function addTo(sum: Breakdown, other: Breakdown): void {
  sum.system += other.system;
  sum.messages += other.messages;
  sum.tools += other.tools;
  sum.images += other.images;
  sum.template += other.template;
}

export const GROUP_LABELS: Record<Group, string> = {
  system: 'System',
  messages: 'Messages',
  tools: 'Tools',
  images: 'Images',
  template: 'Template',
};

/** The model that counted. Its details are those that hold for the request. */
export interface ModelInfo extends ModelDetails {
  id: string;
  label: string;
  /** Why this model. */
  reason: string;
  /** It overrides the model that the request names. */
  isPicked?: boolean;
  /** The request, or one of several, names a known model: this one, unless it was picked. */
  isNamed?: boolean;
  /** Neither the file nor the user has said which model it is for. */
  isAssumed?: boolean;
  /** The hub repository that the request seems to name, when this model stands in for an unknown one. */
  addable?: string;
}

/** The figures for a text, a request, a dataset of many requests, or a session of many turns. */
export interface Summary {
  kind: 'text' | 'request' | 'dataset' | 'session';
  tokens: number;
  model: ModelInfo;
  basis: Basis;
  /** Why the count is not exact. Empty when it is. */
  caveats: Caveat[];
  notes: string[];
  /** In dollars, as input. A session's includes its output. */
  cost?: number;
  /** For a session: what has no price, which makes `cost` a lower bound. */
  unpriced?: string[];
  breakdown?: Breakdown;
  /** By how much the input is over the window, with the output limit if they share it. */
  excess?: number;
  /** For a prompt in code: what counts as empty because it is known only when the code runs. */
  holes?: string[];
  /** A JSON, JSON Lines or `.http` file that holds no request. */
  asText?: boolean;
  /** Models that it names and that are not on disk, so that another stood in. */
  missing?: ModelEntry[];
  /** For a dataset or a session: how many requests were counted, and how many were left out. */
  requests?: number;
  leftOut?: number;
  /** For a session: the tokens of its largest turn. */
  peak?: number;
  /** For a session or a turn, as far as they are reported: the input that was read from the cache, and the output. */
  cached?: number;
  output?: number;
  /** For a turn: its number, and the reported figure less our own count, which is what `breakdown` adds up to. */
  turn?: number;
  unaccounted?: number;
}

export const OWN_MODELS =
  'A log has its own models. Its reported tokens and its cost are theirs, whichever model is asked for.';

/** A number of tokens, and what it rests on. */
export type Count = Pick<Summary, 'tokens' | 'basis'>;

/** A count, or why there is none. With both, the summary is the last good one and is out of date. */
export interface Outcome {
  summary?: Summary;
  error?: Problem;
  /** All that deserves a mark in the source, the error included. */
  problems: Problem[];
}

export interface Status extends Outcome {
  /** The error's line, from 1, if it has a place. */
  errorLine?: number;
  /** The tokens of the selections. */
  selected?: number;
  /** The request, turn, prompt or cell under the cursor, in a file that has several. */
  current?: Summary;
  /** What a prompt or a cell is called, and whether its count is from before its code was half typed. */
  currentName?: string;
  isCurrentOutOfDate?: boolean;
  /** It is a text in which there may be prompts. */
  holdsCode?: boolean;
  /** Models that the document needs and that are not on disk. */
  missing: ModelEntry[];
  /** The paths of other files that the count depends on. */
  included: string[];
}

/** A line of the breakdown. Its children add up to it. */
export interface Row {
  kind: PartKind | 'total' | 'group' | 'server' | 'wrappers' | 'fixture' | 'section' | 'request' | 'unaccounted';
  label: string;
  tokens: number;
  children: Row[];
  group?: Group;
  location?: Location;
  /** Text that the preview is the start of. */
  text?: string;
  /** Why it shows 0, or how its count comes about. */
  note?: string;
  /** The tokens of the images that it holds, which are listed under Images and go with it. */
  imageTokens?: number;
}

/** All that is known of one request or text. It is plain data, which no later edit changes. */
export interface Report {
  summary: Summary;
  problems: Problem[];
  tree: Row;
}

/** Whether it is of requests, even ones for a plain text, and not of the document's own characters. */
export function holdsRequests(summary: Summary | undefined): boolean {
  return summary?.breakdown !== undefined || summary?.kind === 'session';
}

/** Whether there is a prompt to show: that of a request, or the one at the cursor in source code. */
export function hasPrompt({ summary, current }: Status): boolean {
  return holdsRequests(summary) || current?.holes !== undefined;
}

/** A dataset, or a session, whose requests are its turns. */
export function holdsSeveral({ kind }: Pick<Summary, 'kind'>): boolean {
  return kind === 'dataset' || kind === 'session';
}

export function failure(...problems: Problem[]): Outcome {
  return { error: problems[0], problems };
}
