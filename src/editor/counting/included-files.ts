import * as vscode from 'vscode';
import type { Status } from '../../core/count/report';
import { fileTypeOf } from '../../core/sources/file-type';
import type { Counts } from './counts';
import { Feature } from '../feature';
import { LiveLog } from '../sessions/live-log';
import { FileWatch } from '../file-watch';
import { isCounted } from '../settings/file-settings';

/** Has a document counted again when a file that it includes changes on disk or, if it is a log, when it grows. */
export class IncludedFiles extends Feature {
  private readonly watches = new Map<vscode.TextDocument, FileWatch | LiveLog>();

  constructor(private readonly counts: Counts) {
    super();
    this.own(vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)));
    this.own({ dispose: () => this.watches.forEach((watch) => watch.dispose()) });
    this.own(vscode.window.onDidChangeVisibleTextEditors(() => void this.watchShown()));
    // The active document's own count tells what it includes.
    this.own(
      counts.onDidChange((changed) => {
        if (!changed || changed !== vscode.window.activeTextEditor?.document) void this.watchShown(changed);
      }),
    );
    void this.watchShown();
  }

  watch(document: vscode.TextDocument, { summary, included }: Status): void {
    const { counts, watches } = this;
    const isLog = summary?.kind === 'session' && document.uri.scheme === 'file';
    if (isLog && !(watches.get(document) instanceof LiveLog)) {
      this.forget(document);
      watches.set(document, new LiveLog(counts, document.uri.fsPath));
    }
    const watch = watches.get(document) ?? new FileWatch(() => counts.refresh(document));
    watches.set(document, watch);
    if (watch instanceof LiveLog) watch.watch(included);
    // A file that is new to the watch may have changed since it was read.
    else if (watch.cover(included)) counts.refresh(document);
  }

  /** A call that is in view has hints, though its editor may never have been the active one. */
  private async watchShown(changed?: vscode.TextDocument): Promise<void> {
    for (const { document } of vscode.window.visibleTextEditors) {
      const mayInclude = fileTypeOf(document.uri.path, document.languageId) === 'http' && isCounted(document);
      const isDue = document === changed || !this.watches.has(document);
      const status = mayInclude && isDue && (await this.counts.tryAsk(document, 'status'));
      if (status && !document.isClosed) this.watch(document, status);
    }
  }

  private forget(document: vscode.TextDocument): void {
    this.watches.get(document)?.dispose();
    this.watches.delete(document);
  }
}
