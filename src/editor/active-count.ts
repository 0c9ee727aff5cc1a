import * as vscode from 'vscode';
import type { BudgetUse } from '../core/budgets/budget';
import type { Status } from '../core/count/report';
import type { ModelEntry } from '../core/models/registry';
import type { Position } from '../core/text/source-text';
import { DocumentRefused } from '../worker/client';
import type { Budgets } from './budgets';
import { coalesce } from './coalesce';
import { type Counts, toPosition, toSpan } from './counts';
import type { Downloads } from './downloads';
import { Feature, setContext } from './feature';
import { isCounted } from './file-settings';
import { sourceOfPrompt } from './prompt-view';

export type ActiveState =
  | { kind: 'none' | 'excluded' | 'too-large' | 'counting' }
  | { kind: 'downloading'; model: ModelEntry }
  | { kind: 'refused'; message: string }
  | { kind: 'counted'; document: vscode.TextDocument; version: number; status: Status; budget: BudgetUse[] };

/** VS Code hands no larger document to extensions. */
const MAX_DOCUMENT_BYTES = 50 * 1024 * 1024;
/** After this long, the number from before an edit no longer passes for current. */
const SLOW_MS = 400;

/** The count of the document that the user is working in, for the surfaces that follow it. */
export class ActiveCount extends Feature {
  state: ActiveState = { kind: 'none' };
  document: vscode.TextDocument | undefined;

  private selections: readonly vscode.Selection[] = [];
  private slow: NodeJS.Timeout | undefined;
  private readonly recount: () => void;

  private readonly changed = this.own(new vscode.EventEmitter<ActiveState>());
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly counts: Counts,
    private readonly downloads: Downloads,
    private readonly budgets: Budgets,
  ) {
    super();
    this.recount = coalesce(
      () => this.count(),
      (error) => {
        if (!(error instanceof DocumentRefused)) counts.log.error(error as Error);
        this.publish({ kind: 'refused', message: (error as Error).message });
      },
    );

    const { window, workspace } = vscode;
    this.own(window.onDidChangeActiveTextEditor(() => this.follow()));
    this.own(window.onDidChangeVisibleTextEditors(() => this.follow()));
    this.own(window.tabGroups.onDidChangeTabs(() => window.activeTextEditor ?? this.follow()));
    // A change of language closes and opens the same document.
    this.own(workspace.onDidOpenTextDocument((document) => document === this.document && this.restart()));
    this.own(
      window.onDidChangeTextEditorSelection(({ textEditor, selections }) => {
        if (textEditor.document !== this.document) return;
        this.selections = selections;
        this.recount();
      }),
    );
    this.own(
      counts.onDidChange((document) => (document ? document === this.document && this.recount() : this.restart())),
    );
    this.own(downloads.onDidChange(this.recount));
    this.own(budgets.onDidChange(this.recount));
    this.own({ dispose: () => clearTimeout(this.slow) });
    this.command('downloadModel', () => this.missing().map((entry) => downloads.fetch(entry)));
    this.follow();
  }

  get cursor(): Position {
    return toPosition(this.selections[0]?.active ?? new vscode.Position(0, 0));
  }

  private missing(): ModelEntry[] {
    return this.state.kind === 'counted' ? this.state.status.missing : [];
  }

  private follow(): void {
    const editor = this.editorToFollow();
    this.selections = editor?.selections ?? this.selections;
    const document = editor?.document ?? sourceOfPrompt(vscode.window.activeTextEditor?.document);
    if (document && document === this.document) return;
    if (!editor) this.selections = [];
    this.document = document;
    this.restart();
  }

  /** The breakdown, a prompt and the output panel take the focus without changing the subject. */
  private editorToFollow(): vscode.TextEditor | undefined {
    const { activeTextEditor: active, visibleTextEditors: visible, tabGroups } = vscode.window;
    const source = sourceOfPrompt(active?.document);
    if (active && !source && active.document.uri.scheme !== 'output') return active;
    const isAside = active !== undefined || tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
    return isAside ? visible.find(({ document }) => document === (source ?? this.document)) : undefined;
  }

  private restart(): void {
    this.publish({ kind: this.document && isCounted(this.document) ? 'counting' : 'none' });
    this.recount();
  }

  private async count(): Promise<void> {
    const { document } = this;
    if (!document || document.isClosed) {
      const isTooLarge = await activeTabIsTooLarge();
      if (this.document === document) this.publish({ kind: isTooLarge ? 'too-large' : 'none' });
      return;
    }
    if (!isCounted(document)) return this.publish({ kind: 'excluded' });

    this.slow ??= setTimeout(() => this.publish({ kind: 'counting' }), SLOW_MS);
    const selected = this.selections.filter(({ isEmpty }) => !isEmpty).map(toSpan);
    const { cursor } = this;
    const status = await this.counts.ask(document, (service, id) => service.status(id, selected, cursor));
    if (!status || document !== this.document) return this.recount();

    for (const entry of status.missing) if (this.downloads.mayFetchUnasked(entry)) void this.downloads.fetch(entry);
    const model = status.missing.find((entry) => this.downloads.isRunning(entry));
    this.publish(
      model
        ? { kind: 'downloading', model }
        : {
            kind: 'counted',
            document,
            version: document.version,
            status,
            budget: this.budgets.usesOf(document, status.summary),
          },
    );
  }

  private publish(state: ActiveState): void {
    clearTimeout(this.slow);
    this.slow = undefined;
    const neededDownload = this.missing().length > 0;
    this.state = state;
    if (neededDownload !== this.missing().length > 0) setContext('needsDownload', !neededDownload);
    this.changed.fire(state);
  }
}

async function activeTabIsTooLarge(): Promise<boolean> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputText)) return false;
  return vscode.workspace.fs.stat(input.uri).then(
    ({ size }) => size > MAX_DOCUMENT_BYTES,
    () => false,
  );
}
