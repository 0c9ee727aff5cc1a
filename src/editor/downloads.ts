import * as vscode from 'vscode';
import { download } from '../node/models/download';
import type { Progress } from '../node/models/hub';
import type { ModelEntry } from '../core/models/registry';
import type { Store } from '../node/models/store';
import type { Counts } from './counts';
import { Feature } from './feature';
import { inNotification } from './text';

const HUB_TOKEN = 'hubToken';

/** Downloads run here and not in a worker, because only this thread's `fetch` follows the proxy settings. */
export class Downloads extends Feature {
  private readonly running = new Map<string, Promise<string | undefined>>();
  private readonly failures = new Map<string, string>();
  private readonly closing = new AbortController();

  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly store: Store,
    private readonly secrets: vscode.SecretStorage,
    private readonly counts: Counts,
  ) {
    super();
    this.own({ dispose: () => this.closing.abort() });
    this.command('setHubToken', () => this.askForToken());
  }

  isRunning({ id }: ModelEntry): boolean {
    return this.running.has(id);
  }

  /** Why a model is not downloaded unasked. */
  failureOf({ id }: ModelEntry): string | undefined {
    return this.failures.get(id);
  }

  /** Keeps a model from being downloaded again until the user asks for it. */
  hold({ id }: ModelEntry, reason: string): void {
    this.failures.set(id, reason);
  }

  /** Downloads a model once, however many ask. Returns the cause if that fails. */
  fetch(entry: ModelEntry): Promise<string | undefined> {
    const { id } = entry;
    if (!this.running.has(id)) {
      this.failures.delete(id);
      const done = this.run(entry).then((failure) => {
        this.running.delete(id);
        if (failure) {
          this.hold(entry, failure);
          this.counts.log.warn(failure);
        } else {
          this.counts.reloadModels();
        }
        this.changed.fire();
        return failure;
      });
      this.running.set(id, done);
      this.changed.fire();
    }
    return this.running.get(id)!;
  }

  /** A file's `model` starts a download only from the catalogue, and only in a trusted workspace. */
  mayFetchUnasked(entry: ModelEntry): boolean {
    const isChosen = entry.id === this.counts.settings.chosen.id;
    return !this.failures.has(entry.id) && (isChosen || (entry.row !== undefined && vscode.workspace.isTrusted));
  }

  private async run(entry: ModelEntry): Promise<string | undefined> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: `Downloading ${inNotification(entry.label)}`,
      cancellable: true,
    };
    return vscode.window.withProgress(options, async (progress, cancellation) => {
      const cancelled = new AbortController();
      cancellation.onCancellationRequested(() => cancelled.abort());
      const signal = AbortSignal.any([cancelled.signal, this.closing.signal]);
      try {
        await download(entry, this.store, {
          token: await this.secrets.get(HUB_TOKEN),
          signal,
          onProgress: reporter(progress),
        });
        return undefined;
      } catch (error) {
        return signal.aborted ? `The download of ${entry.label} was cancelled.` : (error as Error).message;
      }
    });
  }

  private async askForToken(): Promise<void> {
    const prompt =
      'A Hugging Face access token, for gated and private models. Leave it empty to remove the stored one.';
    const token = (
      await vscode.window.showInputBox({ title: 'Hugging Face Token', prompt, password: true, ignoreFocusOut: true })
    )?.trim();
    if (token === undefined) return;
    await (token ? this.secrets.store(HUB_TOKEN, token) : this.secrets.delete(HUB_TOKEN));
    this.failures.clear();
    this.changed.fire();
  }
}

function reporter(progress: vscode.Progress<{ message: string; increment?: number }>): (progress: Progress) => void {
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  let shown = '';
  let percent = 0;
  return ({ file, received, total, waiting }) => {
    const size = `${megabytes(received)}${total && total >= received ? ` of ${megabytes(total)}` : ''} MB`;
    const message = waiting === undefined ? `${file}, ${size}` : `waiting ${waiting} s for the hub's rate limit`;
    // The small files come first, and would fill the bar before the vocabulary has started.
    const reached = total && total > 100_000 ? Math.max(Math.min((received / total) * 100, 100), percent) : percent;
    if (message === shown) return;
    progress.report({ message, increment: reached - percent || undefined });
    [shown, percent] = [message, reached];
  };
}
