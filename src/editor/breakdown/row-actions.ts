import * as vscode from 'vscode';
import { titleOf } from '../../core/count/rows';
import type { Position } from '../../core/text/source-text';
import { plural } from '../../core/text/words';
import type { Target } from '../../core/views/removal';
import { type RemovalNotice, TAKE_FOCUS } from '../../panel/protocol';
import { type Counts, toRange } from '../counting/counts';
import { showBesidePanel, tabsOf } from '../tabs';

const UNDO_TRIES = 3;
/** By then the editor has handed the focus on to a revealed page, if it is going to. */
const HANDOVER_MS = 150;

/** What the panel's rows do to their document. */
export class RowActions {
  /** The removals that are on top of each document's undo stack, the last one last. */
  private readonly removals = new WeakMap<vscode.TextDocument, RemovalNotice[]>();
  private refusal: { document: vscode.TextDocument; version: number; notice: RemovalNotice } | undefined;
  private undoing = Promise.resolve();
  private handover: NodeJS.Timeout | undefined;

  constructor(
    private readonly counts: Counts,
    private readonly panel: vscode.WebviewPanel,
  ) {
    const listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
      if (contentChanges.length === 0) return;
      if (reason === vscode.TextDocumentChangeReason.Undo) this.removals.get(document)?.pop();
      else this.removals.delete(document);
    });
    panel.onDidDispose(() => {
      listener.dispose();
      clearTimeout(this.handover);
    });
  }

  async remove(document: vscode.TextDocument, target: Target, cursor: Position): Promise<void> {
    const { version } = document;
    const removal = await this.counts.tryAsk(document, 'removal', target, cursor);
    if (!removal) return;
    const name = `“${titleOf(target)}”`;
    const refuse = (cause: string): void => {
      this.refusal = { document, version, notice: { text: `${name} was not removed. ${cause}`, isDone: false } };
    };
    if ('code' in removal) return refuse(removal.message);

    await this.placeCursor(document, document.positionAt(removal.cuts[0]!.start));
    if (document.version !== version) return;
    const earlier = this.removals.get(document) ?? [];
    const edit = new vscode.WorkspaceEdit();
    for (const cut of removal.cuts) edit.delete(document.uri, toRange(document, cut));
    if (!(await vscode.workspace.applyEdit(edit))) return refuse('The file cannot be edited.');
    const text = `Removed ${name}, which saves ${plural(removal.saves, 'token')}.`;
    this.removals.set(document, [...earlier, { text, isDone: true }]);
  }

  /** Why a part has just stayed, or else the removal that is the next to be undone. */
  noticeFor(document: vscode.TextDocument): RemovalNotice | undefined {
    const { refusal } = this;
    const isRefused = refusal?.document === document && refusal.version === document.version;
    return isRefused ? refusal.notice : this.removals.get(document)?.at(-1);
  }

  /** One at a time, or two quick presses for one removal would also undo what was typed before it. */
  undoRemoval(document: vscode.TextDocument): Promise<void> {
    const undo = async (): Promise<void> => {
      if (!this.removals.get(document)?.length) return;
      const { version } = document;
      clearTimeout(this.handover);
      // The command acts on what has the focus, and a page that has only just got the focus can take it back once more.
      for (let tries = 0; tries < UNDO_TRIES && document.version === version; tries++) {
        await showBesidePanel(document, true);
        if (document.version === version) await vscode.commands.executeCommand('undo');
      }
      this.focusPanel();
    };
    return (this.undoing = this.undoing.then(undo, undo));
  }

  /** A covered editor keeps its selection by line and column, so after a cut it would select whatever moved up. */
  private async placeCursor(document: vscode.TextDocument, place: vscode.Position): Promise<void> {
    const selection = new vscode.Selection(place, place);
    const editors = vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
    for (const editor of editors) editor.selection = selection;
    if (editors.length > 0) return;
    const viewColumn = tabsOf(document.uri)[0]?.group.viewColumn;
    await vscode.window.showTextDocument(document, { viewColumn, selection, preserveFocus: true });
    this.panel.reveal();
  }

  /** The editor may hear late that the page had lost the focus, and then leaves it in the frame around the page. */
  private focusPanel(): void {
    const { panel } = this;
    panel.reveal();
    this.handover = setTimeout(() => void (panel.active && panel.webview.postMessage(TAKE_FOCUS)), HANDOVER_MS);
  }
}
