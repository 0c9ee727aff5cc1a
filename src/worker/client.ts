import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ModelEntry } from '../core/models/registry';
import type { Edit } from '../core/text/chunked-text';
import type { FileType } from '../core/sources/file-type';
import { type Remote, Thread } from '../node/thread';
import type { CountService, ModelSettings } from './service';

/** A document as the client sees it. Its fields are read afresh each time. */
export interface Source {
  readonly id: string;
  readonly type: FileType;
  readonly version: number;
  readonly override: ModelEntry | undefined;
  /** The text, in slices small enough to copy within a frame. */
  slices(): Iterable<string>;
}

export interface ClientOptions {
  script: string;
  store: string;
  /** How long the worker may take over one answer, apart from the time that long documents earn. */
  patienceMs?: number;
  log(message: string): void;
}

/** The document has stopped the worker twice, and is no longer sent to it. */
export class DocumentRefused extends Error {}

const MAX_OPEN = 16;
const MAX_STRIKES = 2;
/** Failures that no document is to blame for, as when the worker cannot start. */
const MAX_FAILURES = 8;
const PATIENCE_MS = 20_000;
const PATIENCE_MS_PER_CHARACTER = 0.003;

interface Session {
  thread: Thread<CountService>;
  /** Documents in the order of their last use, each with its transfer. */
  open: Map<string, { ready: Promise<void>; isReady: boolean; length: number }>;
  /** The documents of the unanswered calls, oldest first. The worker is busy with the first. */
  waiting: Source[];
  watchdog?: NodeJS.Timeout;
}

/** Keeps a worker supplied with documents and their edits, and replaces it when it dies or hangs. */
export class CountClient {
  private session: Session | undefined;
  private disposed = false;
  private readonly strikes = new Map<string, { count: number; version: number; cause: string }>();

  constructor(
    private readonly options: ClientOptions,
    private settings: ModelSettings,
  ) {}

  configure(settings: ModelSettings): void {
    this.settings = settings;
    this.strikes.clear();
    void this.running()?.thread.remote.configure.asEvent(settings);
  }

  edit(id: string, edits: Edit[]): void {
    const session = this.running();
    const open = session?.open.get(id);
    if (!session || !open?.isReady) return;
    for (const { start, end, text } of edits) open.length += text.length - (end - start);
    void session.thread.remote.edit.asEvent(id, edits);
  }

  /** Forgets a document. The next question about it sends it again. */
  close(id: string): void {
    this.strikes.delete(id);
    const session = this.running();
    if (session?.open.delete(id)) void session.thread.remote.close.asEvent(id);
  }

  /** Ends the worker. The next question starts another. */
  restart(): void {
    const { session } = this;
    this.strikes.clear();
    session?.waiting.splice(0);
    session?.thread.stop();
  }

  /** Asks the worker about a document, which it will have as it is now. */
  async ask<T>(source: Source, question: (service: Remote<CountService>) => Promise<T>): Promise<T> {
    for (let failures = 0; ;) {
      const strikes = this.strikes.get(source.id);
      if (strikes && strikes.count >= MAX_STRIKES)
        throw new DocumentRefused(`Counting this file stopped the counter twice (${strikes.cause}).`);

      const session = this.running() ?? this.start();
      try {
        await this.open(session, source);
        if (!session.open.get(source.id)?.isReady) continue;
        const answer = await this.watch(session, source, question(session.thread.remote));
        if (strikes && source.version > strikes.version) this.strikes.delete(source.id);
        return answer;
      } catch (error) {
        this.blame(session, source, error as Error);
        if (this.disposed || ++failures > MAX_FAILURES)
          throw new DocumentRefused(`The counter does not run (${(error as Error).message}).`);
      }
    }
  }

  dispose(): void {
    this.disposed = true;
    this.restart();
  }

  private running(): Session | undefined {
    return this.session?.thread.stopped ? undefined : this.session;
  }

  private start(): Session {
    const thread = new Thread<CountService>(this.options.script, { store: this.options.store });
    void thread.remote.configure.asEvent(this.settings);
    return (this.session = { thread, open: new Map(), waiting: [] });
  }

  private open(session: Session, source: Source): Promise<void> {
    const { id } = source;
    let open = session.open.get(id);
    session.open.delete(id);
    if (!open) {
      const fresh = (open = { ready: Promise.resolve(), isReady: false, length: 0 });
      fresh.ready = this.send(session, source, fresh);
    }
    session.open.set(id, open);
    if (session.open.size > MAX_OPEN) this.close(session.open.keys().next().value!);
    return open.ready;
  }

  /** Sends the text between other work of this thread, and starts again if it changes meanwhile. */
  private async send(session: Session, source: Source, open: { isReady: boolean; length: number }): Promise<void> {
    const { remote } = session.thread;
    const isWanted = (): boolean => session.open.get(source.id) === open;
    for (let version = -1; version !== source.version;) {
      version = source.version;
      open.length = 0;
      for (const slice of source.slices()) {
        await remote.addSlice.asEvent(source.id, slice, open.length === 0);
        open.length += slice.length;
        await nextTurn();
        if (!isWanted()) return;
        if (version !== source.version) break;
      }
    }
    open.isReady = true;
    await remote.finishOpening.asEvent(source.id, source.type, source.override);
  }

  private async watch<T>(session: Session, source: Source, answer: Promise<T>): Promise<T> {
    const rewind = (): void => {
      clearTimeout(session.watchdog);
      const [busy] = session.waiting;
      if (!busy) return;
      const earned = (session.open.get(busy.id)?.length ?? 0) * PATIENCE_MS_PER_CHARACTER;
      session.watchdog = setTimeout(
        () => session.thread.stop('it stopped answering'),
        (this.options.patienceMs ?? PATIENCE_MS) + earned,
      ).unref();
    };
    if (session.waiting.push(source) === 1) rewind();
    const result = await answer;
    session.waiting.shift();
    rewind();
    return result;
  }

  /** Counts a failure against the document that the worker was busy with. */
  private blame(session: Session, source: Source, error: Error): void {
    clearTimeout(session.watchdog);
    // An exception may have left a document half edited, so that worker is not trusted further.
    const threw = !session.thread.stopped;
    session.thread.stop();
    const [busy] = session.waiting.splice(0);
    const culprit = threw ? source : busy;
    if (!culprit) return;
    this.options.log(`The counter failed on ${culprit.id}: ${error.stack ?? error.message}`);
    const count = (this.strikes.get(culprit.id)?.count ?? 0) + 1;
    this.strikes.set(culprit.id, { count, version: culprit.version, cause: error.message });
  }
}
