import { type Failure, failureOf, PromptscaleError } from '../../core/errors';
import { ModelMissing } from '../../core/models/errors';
import type { ModelEntry } from '../../core/models/registry';

/** Puts a model on disk, or says why it could not. A worker gets this from the thread that started it. */
export type Ensure = (entry: ModelEntry) => Promise<Failure | undefined>;

/** Downloads each model once, however many ask for it. */
export class Downloader {
  private readonly running = new Map<string, Promise<Failure | undefined>>();
  private readonly failures = new Map<string, Failure>();

  constructor(private readonly download: (entry: ModelEntry) => Promise<void>) {}

  /** A failed download is not tried again, so that a folder of files does not try it once each. */
  readonly ensure: Ensure = (entry) => {
    const failure = this.failureOf(entry);
    return failure ? Promise.resolve(failure) : this.retry(entry);
  };

  /** As `ensure`, whatever happened before. */
  readonly retry: Ensure = (entry) => {
    const { id } = entry;
    if (!this.running.has(id)) {
      this.failures.delete(id);
      const done = this.download(entry).then(
        () => undefined,
        (error: unknown) => this.hold(entry, failureOf(error)),
      );
      this.running.set(
        id,
        done.finally(() => this.running.delete(id)),
      );
    }
    return this.running.get(id)!;
  };

  isRunning({ id }: ModelEntry): boolean {
    return this.running.has(id);
  }

  failureOf({ id }: ModelEntry): Failure | undefined {
    return this.failures.get(id);
  }

  /** Keeps a model from being downloaded until `retry`. */
  hold({ id }: ModelEntry, failure: Failure): Failure {
    this.failures.set(id, failure);
    return failure;
  }

  forgetFailures(): void {
    this.failures.clear();
  }
}

/** Does some work, and again after fetching each model that it turns out to miss. */
export async function withModels<T>(ensure: Ensure, work: () => T | Promise<T>): Promise<T> {
  for (const fetched = new Set<string>(); ;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ModelMissing) || fetched.has(error.entry.id)) throw error;
      fetched.add(error.entry.id);
      const failure = await ensure(error.entry);
      if (failure) throw new PromptscaleError(failure.code, failure.message);
    }
  }
}
