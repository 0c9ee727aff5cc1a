import * as vscode from 'vscode';
import { Feature } from './feature';

const FIRST_WAIT_MS = 250;
/** An editor that has hints turned off never asks. */
const MAX_WAIT_MS = 32_000;

/**
 * Offers inlay hints. An editor does not hear of a change while it waits for any extension's hints, so it is told
 * again until it asks. It would notice a provider that is registered anew, but that scrolls text whose lines wrap.
 */
export class Hints extends Feature {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  /** The document of each editor that has been told and has not asked. A question does not say which editor has it. */
  private behind: vscode.TextDocument[] = [];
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
          if (this.behind.includes(document)) this.behind.splice(this.behind.indexOf(document), 1);
          return hintsIn(document, range);
        },
      }),
    );
  }

  refresh(): void {
    this.tell((document) => vscode.languages.match(this.selector, document) > 0, FIRST_WAIT_MS);
  }

  private tell(isBehind: (document: vscode.TextDocument) => boolean, wait: number): void {
    clearTimeout(this.reminder);
    this.behind = vscode.window.visibleTextEditors.map(({ document }) => document).filter(isBehind);
    if (this.behind.length === 0) return;
    this.changed.fire();
    if (wait <= MAX_WAIT_MS)
      this.reminder = setTimeout(() => this.tell((document) => this.behind.includes(document), wait * 2), wait);
  }
}
