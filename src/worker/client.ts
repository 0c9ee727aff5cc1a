import { stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { failureOf } from '../core/errors';
import { ModelMissing } from '../core/models/errors';
import type { Edit } from '../core/text/chunked-text';
import { type Remote, RemoteWorker } from '../node/remote-worker';
import type { OpenOptions } from '../service/documents';
import type { Settings } from '../service/settings/configuration';
import type { WorkerHost, WorkerService } from './main';

/** A document as the client sees it. Its fields are read afresh each time. */
export interface DocumentHandle {
  readonly id: string;
  readonly version: number;
  readonly options: OpenOptions;
  /** The worker is to read the file itself, and not be sent its text and edits. */
  readonly isOnDisk?: boolean;
  /** The text, in slices small enough to copy within a frame. */
  slices(): Iterable<string>;
}

export interface ClientOptions {
  script: string;
  store: string;
  log(message: string): void;
  /** Called when a document's model is not in the price list. No answer waits for it. */
  updatePrices?: WorkerHost['updatePrices'];
}

/** The document has stopped the worker twice, and is no longer sent to it. */
export class DocumentRefused extends Error {}

const MAX_OPEN = 16;
const MAX_STRIKES = 2;
/** Failures that no document is to blame for, as when the worker cannot start. */
const MAX_FAILURES = 8;
const TICK_MS = 1000;
/** How long the worker may take over one answer, apart from the time that long documents earn. */
const PATIENCE_MS = 20_000;
const PATIENCE_MS_PER_CHARACTER = 0.003;

/** A document on its way to the worker, or there. */
interface Transfer {
  ready: Promise<void>;
  isReady: boolean;
  isOnDisk: boolean;
  length: number;
}

interface Connection {
  worker: RemoteWorker<WorkerService>;
  /** Documents in the order of their last use, each with its transfer. */
  open: Map<string, Transfer>;
  /** The documents of the unanswered calls, oldest first. The worker is busy with the first. */
  waiting: DocumentHandle[];
  watchdog?: NodeJS.Timeout;
}

/** Keeps a worker supplied with documents and their edits, and replaces it when it dies or hangs. */
export class CountClient {
  private connection: Connection | undefined;
  private disposed = false;
  private readonly strikes = new Map<string, { count: number; version: number; cause: string }>();

  constructor(
    private readonly options: ClientOptions,
    private settings: Settings,
  ) {}

  configure(settings: Settings): void {
    this.settings = settings;
    this.strikes.clear();
    void this.running()?.worker.remote.configure.asEvent(settings);
  }

  edit(id: string, edits: Edit[]): void {
    const connection = this.running();
    const open = connection?.open.get(id);
    if (!connection || !open?.isReady) return;
    for (const { start, end, text } of edits) open.length += text.length - (end - start);
    void connection.worker.remote.edit.asEvent(id, edits);
  }

  /** Whether the worker has a document from the disk, and so has no use for its edits. */
  hasFromDisk(id: string): boolean {
    return this.running()?.open.get(id)?.isOnDisk ?? false;
  }

  /** Forgets a document. The next question about it sends it again. */
  close(id: string): void {
    this.strikes.delete(id);
    const connection = this.running();
    if (connection?.open.delete(id)) void connection.worker.remote.close.asEvent(id);
  }

  /** Ends the worker. The next question starts another. */
  restart(): void {
    const { connection } = this;
    this.strikes.clear();
    connection?.waiting.splice(0);
    connection?.worker.stop();
  }

  /** Asks the worker about a document, which it will have as it is now. */
  async ask<T>(document: DocumentHandle, question: (service: Remote<WorkerService>) => Promise<T>): Promise<T> {
    for (let failures = 0; ;) {
      const strikes = this.strikes.get(document.id);
      if (strikes && strikes.count >= MAX_STRIKES)
        throw new DocumentRefused(`Counting this file stopped the counter twice (${strikes.cause}).`);

      const connection = this.running() ?? this.start();
      try {
        await this.open(connection, document);
        if (!connection.open.get(document.id)?.isReady) continue;
        const answer = await this.watch(connection, document, question(connection.worker.remote));
        if (strikes && document.version > strikes.version) this.strikes.delete(document.id);
        return answer;
      } catch (error) {
        this.blame(connection, document, error as Error);
        if (this.disposed || ++failures > MAX_FAILURES)
          throw new DocumentRefused(`The counter does not run (${(error as Error).message}).`);
      }
    }
  }

  dispose(): void {
    this.disposed = true;
    this.restart();
  }

  private running(): Connection | undefined {
    return this.connection?.worker.stopped ? undefined : this.connection;
  }

  private start(): Connection {
    const { script, store } = this.options;
    const host: Partial<WorkerHost> = {
      // A download would hold up every other answer, so the worker is told at once that a model is not there.
      download: (model) => Promise.resolve(failureOf(new ModelMissing(model))),
      updatePrices: async () => this.options.updatePrices?.(),
    };
    const worker = new RemoteWorker<WorkerService>(script, { store }, host);
    void worker.remote.configure.asEvent(this.settings);
    return (this.connection = { worker, open: new Map(), waiting: [] });
  }

  private open(connection: Connection, document: DocumentHandle): Promise<void> {
    const { id, isOnDisk = false } = document;
    let open = connection.open.get(id);
    connection.open.delete(id);
    if (open?.isOnDisk !== isOnDisk) {
      open = { ready: Promise.resolve(), isReady: false, isOnDisk, length: 0 };
      open.ready = isOnDisk ? this.follow(connection, document, open) : this.send(connection, document, open);
    }
    connection.open.set(id, open);
    if (connection.open.size > MAX_OPEN) this.close(connection.open.keys().next().value!);
    return open.ready;
  }

  private async follow(connection: Connection, { id, options }: DocumentHandle, open: Transfer): Promise<void> {
    // The size only earns the worker time. It finds out for itself what is wrong with the file.
    open.length = (await stat(id).catch(() => undefined))?.size ?? 0;
    if (connection.open.get(id) !== open) return;
    open.isReady = true;
    await connection.worker.remote.follow.asEvent(id, options);
  }

  /** Sends the text between other work of this thread, and starts again if it changes meanwhile. */
  private async send(connection: Connection, document: DocumentHandle, open: Transfer): Promise<void> {
    const { remote } = connection.worker;
    const isWanted = (): boolean => connection.open.get(document.id) === open;
    for (let version = -1; version !== document.version;) {
      version = document.version;
      open.length = 0;
      for (const slice of document.slices()) {
        await remote.addSlice.asEvent(document.id, slice, open.length === 0);
        open.length += slice.length;
        await nextTurn();
        if (!isWanted()) return;
        if (version !== document.version) break;
      }
    }
    open.isReady = true;
    await remote.finishOpening.asEvent(document.id, document.options);
  }

  private async watch<T>(connection: Connection, document: DocumentHandle, answer: Promise<T>): Promise<T> {
    const rewind = (): void => {
      clearInterval(connection.watchdog);
      const [busy] = connection.waiting;
      if (!busy) return;
      const earned = (connection.open.get(busy.id)?.length ?? 0) * PATIENCE_MS_PER_CHARACTER;
      // Time is told by ticks, so that a paused process or a sleeping machine costs one and no more.
      let ticks = (PATIENCE_MS + earned) / TICK_MS;
      connection.watchdog = setInterval(() => {
        if (--ticks > 0) return;
        clearInterval(connection.watchdog);
        connection.worker.stop('it stopped answering');
      }, TICK_MS).unref();
    };
    if (connection.waiting.push(document) === 1) rewind();
    const result = await answer;
    connection.waiting.shift();
    rewind();
    return result;
  }

  /** Counts a failure against the document that the worker was busy with. */
  private blame(connection: Connection, document: DocumentHandle, error: Error): void {
    clearInterval(connection.watchdog);
    // An exception may have left a document half edited, so that worker is not trusted further.
    const threw = !connection.worker.stopped;
    connection.worker.stop();
    const [busy] = connection.waiting.splice(0);
    const culprit = threw ? document : busy;
    if (!culprit) return;
    this.options.log(`The counter failed on ${culprit.id}: ${error.stack ?? error.message}`);
    const count = (this.strikes.get(culprit.id)?.count ?? 0) + 1;
    this.strikes.set(culprit.id, { count, version: culprit.version, cause: error.message });
  }
}
