import { LRUCache } from 'lru-cache';
import type { Chooser } from '../count/chooser';
import type { CountedRequest } from '../count/counted-request';
import type { Entry } from '../count/entry';
import type { Outcome, Row } from '../count/report';
import type { LineOf } from '../location';
import { inOwnFile } from '../problem';
import { additionsTo, repeatedShareOf } from '../sessions/additions';
import { cachedSectionsOf } from '../sessions/cached-sections';
import type { CountedTurn } from '../sessions/counted-turn';
import { Session, type TextAt } from '../sessions/session';
import type { SessionView } from '../sessions/view';
import type { Log } from '../sources/logs/log';
import { SessionLogs } from '../sources/logs/session-logs';
import type { SourceFile } from '../sources/source-file';
import { countWhile } from '../text/bisect';
import { covers, type Edit, overlaps, type Range } from '../text/chunked-text';
import type { Counter } from './counter';

/** How many turns on from a line that is not a turn's own are searched for the one that first sent it. */
const MAX_SEARCHED = 1000;

function holding(offset: number): (range: Range) => boolean {
  return (range) => covers(range, { start: offset, end: offset });
}

/** A log. What is appended to it is read on its own, and any other edit has all of it read again. */
export class SessionCounter implements Counter {
  private read: Session | undefined;
  private viewed: SessionView | undefined;
  private readonly inView = new LRUCache<number, CountedRequest>({ max: 4 });
  private readonly textAt: TextAt = ({ start, end }) => this.file.text.slice(start, end);

  constructor(
    private readonly file: SourceFile,
    private readonly chooser: Chooser,
    readonly log: Log,
  ) {}

  edit({ start }: Edit): void {
    const offset = this.read?.logs.offset ?? 0;
    const spoilsLine =
      this.log.isLines && start <= offset + 1 && /^\r?[^\r\n]/.test(this.file.text.slice(offset, offset + 2));
    this.viewed = undefined;
    if (start >= offset && !spoilsLine) return;
    this.read = undefined;
    this.inView.clear();
  }

  outcome(): Outcome {
    const { file, log, chooser, read } = this;
    const { name, text, relatives } = file;
    const session = read?.logs.lookAround() ? read : new Session(new SessionLogs(name, log, { relatives }), chooser);
    if (session !== read) this.inView.clear();
    file.included = [...(relatives?.paths ?? [])];
    // Should a model be missing, nothing half read is left.
    this.read = this.viewed = undefined;
    const { offset } = session.logs;
    for (const addTurn of session.read(text.slice(offset), offset, true)) addTurn();
    const outcome = (this.read = session).outcome();
    // A diagnostic would come and go as the log is written.
    outcome.summary?.notes.push(...session.logs.unfinished.map((problem) => inOwnFile(problem).message));
    return outcome;
  }

  *entriesIn(range: Range): Iterable<Entry> {
    const isAll = range.end === Infinity;
    for (const { number, file, call } of this.session.records)
      if (file === this.file.name ? overlaps(call.range, range) : isAll) yield this.session.entry(number, this.textAt);
  }

  /** A fork may have none of its own. */
  get hasTurns(): boolean {
    return this.session.records.length > 0;
  }

  /** Nothing for a place in the document itself. */
  lineOf(location: Parameters<LineOf>[0]): number | undefined {
    return this.read?.logs.lineOf(location);
  }

  view(): SessionView {
    return (this.viewed ??= this.session.view());
  }

  /** The number of the turn whose record holds an offset, or else the first that sent what stands there. */
  turnAt(offset: number): number {
    const records = this.session.records.filter(({ file }) => file === this.file.name);
    const begun = countWhile(records.length, (index) => records[index]!.call.range.start <= offset);
    const [before, next] = [records[begun - 1], records.slice(begun, begun + MAX_SEARCHED)];
    const holds = holding(offset);
    const record = before && holds(before.call.range) ? before : next.find(({ fresh }) => fresh.some(holds));
    return (record ?? next[0] ?? before)?.number ?? 1;
  }

  /** The number of the first turn that sent what stands at an offset. A reply is sent by a later turn than its own. */
  senderAt(offset: number): number {
    const number = this.turnAt(offset);
    const later = this.session.records.slice(number - 1, number + MAX_SEARCHED);
    const holds = holding(offset);
    return later.find(({ file, fresh }) => file === this.file.name && fresh.some(holds))?.number ?? number;
  }

  /** A turn's request, with its rows at their places in the log. */
  counted(number: number): CountedTurn {
    if (!this.inView.has(number)) this.inView.set(number, this.session.recount(number, this.textAt));
    return this.session.asTurn(number, this.inView.get(number)!);
  }

  /** The rows of what a turn holds and the one before it in its thread did not. An edited one has only what it gained. */
  added(number: number): Row[] {
    const { previous } = this.session.records[number - 1]!;
    const before = previous && cachedSectionsOf(this.counted(previous.number).request);
    const { request, tree } = this.counted(number);
    const additions = additionsTo(before, cachedSectionsOf(request));
    const places = additions.map(({ part }) => part.node);
    const starts = new Map(additions.map(({ part, repeated }) => [part.node.start, repeatedShareOf(part, repeated)]));
    const gainOf = (row: Row): Row => {
      const repeated = starts.get(row.location!.start);
      return repeated
        ? { ...row, tokens: Math.round(row.tokens * (1 - repeated)), note: 'Edited. This is about what it gained.' }
        : row;
    };
    const isNew = ({ kind, location }: Row): boolean =>
      location !== undefined &&
      (kind === 'image' ? places.some((place) => covers(place, location)) : starts.has(location.start));
    return tree.children
      .flatMap(({ children }) => children.flatMap((row) => (row.kind === 'server' ? row.children : row)))
      .filter(isNew)
      .map(gainOf);
  }

  private get session(): Session {
    return this.read!;
  }
}
