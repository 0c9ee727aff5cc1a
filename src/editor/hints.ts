import * as vscode from 'vscode';
import { Feature } from './feature';

const FIRST_WAIT_MS = 250;
/** An editor that has hints turned off never asks. */
const LAST_WAIT_MS = 60_000;

/**
 * Offers inlay hints. The editor does not hear of a change while it waits for any extension's hints, so it is told
 * again until it asks. It would notice a provider that is registered anew, but that scrolls text whose lines wrap.
 */
export class Hints extends Feature {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  /** The documents whose hints have not been asked for since the last change. */
  private behind = new WeakSet<vscode.TextDocument>();
  private reminder: NodeJS.Timeout | undefined;

  constructor(
    private readonly selector: vscode.DocumentSelector,
    hintsIn: (document: vscode.TextDocument, range: vscode.Range) => vscode.ProviderResult<vscode.InlayHint[]>,
  ) {
    super();
    this.own({ dispose: () => clearTimeout(this.reminder) });
    this.own(
      vscode.languages.registerInlayHintsProvider(selector, {
        onDidChangeInlayHints: this.changed.event,
        provideInlayHints: (document, range) => {
          this.behind.delete(document);
          return hintsIn(document, range);
        },
      }),
    );
  }

  refresh(): void {
    this.behind = new WeakSet(shownDocuments().filter((document) => vscode.languages.match(this.selector, document)));
    this.tell(FIRST_WAIT_MS);
  }

  private tell(wait: number): void {
    clearTimeout(this.reminder);
    this.changed.fire();
    const isAwaited = (): boolean => shownDocuments().some((document) => this.behind.has(document));
    if (wait < LAST_WAIT_MS) this.reminder = setTimeout(() => isAwaited() && this.tell(wait * 2), wait);
  }
}

function shownDocuments(): vscode.TextDocument[] {
  return vscode.window.visibleTextEditors.map(({ document }) => document);
}
