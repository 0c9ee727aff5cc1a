import type { Caveat } from '../../basis';
import type { LineOf } from '../../location';
import { errorAt, type Problem } from '../../problem';
import { type Position, SourceText } from '../../text/source-text';
import { formatCount } from '../../text/words';
import { AGENTS } from '../agents/table';
import { CallKeys } from './call-keys';
import { LogCursor } from './cursor';
import type { FoundCall, Log, LogContext, LogFormat, LoggedCall, LogReader, ModelCall } from './log';
import { LogRecord } from './record';
import type { Copies, Relatives, SubagentLog } from './relatives';

/** A call that is met for the first time, and the file that holds it. */
export interface NewCall extends FoundCall {
  file: string;
}

export interface Company {
  relatives?: Relatives;
  /** Whether a call counts in this session, and not in another. Of a session alone, any that is no copy does. */
  isOwn?(this: void, call: ModelCall): boolean;
  /** Why `isOwn` is a guess, if it is. It is only a note, since the total of the logs does not depend on it. */
  doubt?: string;
}

/** Reads the calls of a session: those in its log and in its subagents' logs, by time, and each once. */
export class SessionLogs {
  readonly format: LogFormat;
  /** The calls that are passed over, since they are copies of those in other sessions. */
  readonly copies: LoggedCall[] = [];
  readonly caveats: Caveat[] = [];

  private readonly main: LogFile;
  private readonly subagents = new Map<string, SubagentFile>();
  private readonly context: LogContext;
  private readonly relatives: Relatives | undefined;
  private readonly isOwn: NonNullable<Company['isOwn']>;
  private readonly keys = new CallKeys();
  private readonly taken = new Set<string>();
  private readonly said = new Set<string>();

  constructor(
    readonly file: string,
    log: Log,
    { relatives, isOwn, doubt }: Company = {},
  ) {
    this.format = log.format;
    this.relatives = AGENTS.some(({ format }) => format === log.format) ? relatives : undefined;
    const copies = isOwn ? undefined : this.relatives?.copies();
    this.isOwn = isOwn ?? isNoCopy(copies);
    if (doubt) this.said.add(doubt);
    if (copies?.doubt) this.caveats.push({ code: 'assumed-input', message: copies.doubt });
    this.context = { textOf: (id) => relatives?.textOf(id), note: (message) => this.said.add(message) };
    this.main = new LogFile(file, log, this.context);
    this.lookAround();
  }

  /** How far the session's own log has been read. */
  get offset(): number {
    return this.main.cursor.offset;
  }

  /** Why records are left out. */
  get errors(): Problem[] {
    return [this.main, ...this.subagents.values()].flatMap(({ file, errors }) =>
      errors.map((error) => this.placed(error, file)),
    );
  }

  /** The last lines that are only half written. They are no mistake in the log of an agent that is still running. */
  get unfinished(): Problem[] {
    return [this.main, ...this.subagents.values()].flatMap(({ file, cursor: { unfinished } }) =>
      unfinished ? this.placed(unfinished, file) : [],
    );
  }

  get notes(): string[] {
    const { length } = this.copies;
    const copied = `It repeats ${formatCount(length)} of another session's calls, which the totals leave out.`;
    return [...this.said, ...(length > 0 ? [copied] : [])];
  }

  /** Takes what the subagents have written since. False if any changed in another way, so that all must be read again. */
  lookAround(): boolean {
    const logs = this.relatives?.subagents() ?? [];
    for (const { file } of logs)
      if (!this.subagents.has(file)) this.subagents.set(file, new SubagentFile(file, this.format, this.context));
    return logs.length === this.subagents.size && logs.every((log) => this.subagents.get(log.file)!.update(log));
  }

  /** Reads on in the session's own log. After its last stretch come the subagents' calls that are left. */
  *read(text: string, start: number, isLast: boolean): Iterable<NewCall> {
    for (const found of this.main.read(text, start)) {
      const { id, time = -Infinity, thread } = found.call;
      // The session's log may echo a subagent's reply, but only that one's own log has its request.
      yield* this.subagentsCalls((call) => call.time! < time || (call.id === id && thread?.isSubagent === true));
      if (this.takes(found.call)) yield found;
    }
    if (isLast) yield* this.subagentsCalls(() => true);
  }

  /** Nothing for a place in the session's own log, whose text is not kept here. */
  lineOf({ file = this.file, start }: Parameters<LineOf>[0]): number | undefined {
    const position = this.subagents.get(file)?.positionAt(start);
    return position && position.line + 1;
  }

  /** Gives a problem in a subagent's log its file. */
  placed(problem: Problem, file: string): Problem {
    const position = this.subagents.get(file)?.positionAt(problem.start);
    return position ? { ...problem, elsewhere: { file, ...position } } : problem;
  }

  private *subagentsCalls(isDue: (call: LoggedCall) => boolean): Iterable<NewCall> {
    for (;;) {
      let first: SubagentFile | undefined;
      for (const file of this.subagents.values())
        if (file.next && isDue(file.next.call) && (!first || file.next.call.time! < first.next!.call.time!))
          first = file;
      if (!first) return;
      const found = first.take();
      if (this.takes(found.call)) yield found;
    }
  }

  private takes(call: LoggedCall): boolean {
    const key = this.keys.of(call);
    if (key !== undefined && this.taken.has(key)) return false;
    const isOwn = this.isOwn(call);
    if (!isOwn) this.copies.push(call);
    else if (key !== undefined) this.taken.add(key);
    return isOwn;
  }
}

/** Tells a log's own calls, given those that it has copied with no mark. */
export function isNoCopy(copies: Copies | undefined): (call: ModelCall) => boolean {
  return ({ id, isCopy }) => !isCopy && !copies?.ids.has(id);
}

class LogFile {
  readonly cursor: LogCursor;
  private readonly broken: Problem[] = [];
  private readonly readRecord: LogReader;

  constructor(
    readonly file: string,
    log: Log,
    context: LogContext,
  ) {
    this.cursor = new LogCursor(log);
    this.readRecord = log.format.open(context);
  }

  get errors(): Problem[] {
    return this.cursor.unread ? [...this.broken, this.cursor.unread] : this.broken;
  }

  /** `start` is the offset of the text, of which some may have been read before. */
  *read(text: string, start: number): Generator<NewCall, undefined> {
    const { cursor, file } = this;
    cursor.offset = Math.max(start, cursor.offset);
    for (const record of cursor.read(text.slice(cursor.offset - start))) {
      const found = record instanceof LogRecord ? this.readRecord(record) : record;
      if (Array.isArray(found)) yield* found.map((own) => ({ ...own, file }));
      else this.broken.push(found);
    }
  }
}

class SubagentFile extends LogFile {
  /** Its first call that has not been taken. */
  next: NewCall | undefined;

  private log: SubagentLog | undefined;
  private text = '';
  private lines: SourceText | undefined;
  private unreadable: string | undefined;
  private calls: Iterator<NewCall, undefined> | undefined;

  constructor(file: string, format: LogFormat, context: LogContext) {
    super(file, { format, isLines: true, inList: false, start: 0 }, context);
  }

  /** False unless the file has only grown. */
  update(log: SubagentLog): boolean {
    if (log.stamp === this.log?.stamp) return true;
    const read = log.read();
    const text = 'text' in read ? read.text : '';
    if (!text.startsWith(this.text)) return false;
    [this.log, this.text, this.lines] = [log, text, undefined];
    this.unreadable = 'failure' in read ? read.failure.message : undefined;
    this.calls = this.read(text, 0);
    this.next = this.calls.next().value;
    return true;
  }

  take(): NewCall {
    const found = this.next!;
    const thread = found.call.thread!;
    Object.assign(thread, { isSubagent: true, title: this.log!.title ?? thread.title });
    this.next = this.calls!.next().value;
    return found;
  }

  positionAt(offset: number): Position {
    return (this.lines ??= new SourceText(this.text)).positionAt(offset);
  }

  override get errors(): Problem[] {
    return this.unreadable ? [errorAt({ start: 0, end: 0 }, 'include-failed', this.unreadable)] : super.errors;
  }
}
