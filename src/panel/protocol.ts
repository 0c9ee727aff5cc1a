import type { Summary } from '../core/count/report';
import type { Range } from '../core/text/chunked-text';
import type { Opened, Order } from '../core/views/outline';
import type { Overview } from '../worker/service';

export const PANEL_COMMANDS = [
  'selectModel',
  'showPrompt',
  'downloadModel',
  'restartCounter',
  'openExample',
  'toggleTokenColors',
] as const;

export type PanelCommand = (typeof PANEL_COMMANDS)[number];

export interface CountedSubject {
  kind: 'counted';
  id: string;
  name: string;
  version: number;
  overview: Overview;
  opened: Opened;
  errorLine: number | undefined;
}

/** What the panel is about: the active document, or why there is nothing to show. */
export type Subject =
  | { kind: 'none' | 'excluded' | 'too-large' | 'counting' }
  | { kind: 'downloading'; model: string }
  | { kind: 'refused'; message: string }
  | CountedSubject;

export interface Compared {
  id: string;
  label: string;
  count?: Pick<Summary, 'tokens' | 'basis' | 'caveats'>;
  error?: string;
}

export type ComparisonState = 'pending' | 'on-request' | 'current';

export type HostMessage =
  { type: 'subject'; subject: Subject } | { type: 'comparison'; state: ComparisonState; models?: Compared[] };

export type PanelMessage =
  | { type: 'ready' }
  | { type: 'compare' }
  | { type: 'order'; order: Order }
  /** Shows this many of a row's children; 0 closes it. */
  | { type: 'open'; id: string; children: number }
  | { type: 'reveal'; range: Range; version: number; focus: boolean }
  | { type: 'select-model'; id: string }
  | { type: 'command'; name: PanelCommand };
