import type { BudgetUse } from '../core/budgets/budget';
import type { FileUse } from '../core/context/wording';
import type { Summary } from '../core/count/report';
import type { Location } from '../core/location';
import type { Comparison, Turn } from '../core/sessions/view';
import type { Cursor } from '../core/views/cursor';
import type { RowKey } from '../core/views/open-rows';
import type { Order } from '../core/views/outline';
import type { PromptList } from '../core/views/prompts';
import type { Target } from '../core/views/removal';
import type { ReportedSession } from '../core/views/timeline';
import type { Overview } from '../service/questions';
import type { OpenSource } from './context/protocol';

export const PANEL_COMMANDS = [
  'selectModel',
  'unpickModel',
  'fetchModel',
  'showPrompt',
  'setBudget',
  'showAgentContext',
  'downloadModel',
  'setHubToken',
  'addModel',
  'restartCounter',
  'openExample',
  'backToUsage',
  'toggleTokenColors',
] as const;

export type PanelCommand = (typeof PANEL_COMMANDS)[number];

/** One version of one document. */
export interface Revision {
  id: string;
  version: number;
}

export interface CountedSubject extends Revision {
  kind: 'counted';
  name: string;
  overview: Overview;
  order: Order;
  budget: BudgetUse[];
  /** How agents load it. */
  uses: FileUse[];
  missing: MissingModel | undefined;
  /** Absent for a file whose text is not open. */
  comparison: ModelComparison | undefined;
  removal: RemovalNotice | undefined;
  /** Why the row that was last clicked could not be shown in its file. */
  refusal: string | undefined;
  difference: ShownDifference | undefined;
  prompts: PromptList | undefined;
}

/** A request in a file. */
export interface PickedRequest {
  uri: string;
  /** Lines survive typing elsewhere better than offsets do. */
  at: Cursor;
  /** What the file calls it, if it holds several. */
  label?: string;
}

export type RequestPair = [earlier: PickedRequest, later: PickedRequest];

/** Two requests that the user has compared, the earlier first. */
export interface ShownDifference {
  labels: [string, string];
  comparison: Comparison | undefined;
}

export interface MissingModel {
  label: string;
  /** Why it was not downloaded. */
  cause: string | undefined;
  hasFailed: boolean;
  needsToken: boolean;
}

export interface RemovalNotice {
  text: string;
  isDone: boolean;
}

/** The only message that the editor sends the panel. */
export interface PanelState {
  subject: Subject;
  /** The name of a session that has no tab to go back to, while another file is the subject. */
  leftSession?: string;
  /** The subject is a session, and the list of all sessions is open. */
  leadsToUsage?: boolean;
}

/** The active document, or why there is nothing to show. */
export type Subject =
  | { kind: 'none' | 'excluded' | 'too-large' }
  | { kind: 'counting'; id?: string; early?: EarlySession }
  | { kind: 'downloading'; model: string }
  | { kind: 'refused'; message: string }
  | CountedSubject;

/** What can be shown of a long log while it is counted. */
export interface EarlySession extends ReportedSession {
  name: string;
  /** The number of the chosen turn. */
  chosen: number;
}

export interface Compared {
  id: string;
  label: string;
  count?: Pick<Summary, 'tokens' | 'basis' | 'caveats' | 'cost'>;
  error?: string;
}

export interface ModelComparison {
  state: 'pending' | 'on-request' | 'current';
  models: Compared[];
  /** How many models are on disk. Without `showsAll`, `models` leaves out most versions of each maker's. */
  available: number;
  showsAll: boolean;
  /** A model of each maker that has none on disk. */
  absent: { id: string; label: string; maker: string }[];
  /** A pick keeps the document from its usual model. */
  isPicked: boolean;
}

type TurnPlace = Pick<Turn, 'label' | 'number'>;

export type RowMessage =
  /** Shows this many of a row's children; 0 closes it. */
  | { type: 'open'; key: RowKey; children: number }
  /** A part may belong to many turns. `turn` is then the one that the panel is to show. */
  | { type: 'reveal'; location: Location; focus: boolean; turn?: number }
  | { type: 'compare-turns'; turns: [TurnPlace, TurnPlace] }
  | { type: 'remove'; target: Target };

export type PanelMessage =
  | (RowMessage & { at: Revision })
  /** It has no version, since a turn keeps its number as the log grows. The log's text follows only if it is in view. */
  | { type: 'choose-turn'; id: string; turn: number; location?: Location }
  | { type: 'back-to-session' | 'follow-latest' }
  | OpenSource
  | { type: 'ready' | 'compare' | 'undo' }
  | { type: 'difference'; action: 'open' | 'reveal' | 'close' }
  | { type: 'show-all-models'; showsAll: boolean }
  | { type: 'order'; order: Order }
  | { type: 'select-model'; id: string }
  | { type: 'command'; name: PanelCommand; argument?: string };

/** What the page is sent, in place of a state, when it is to have the keyboard. */
export const TAKE_FOCUS = 'take-focus';
