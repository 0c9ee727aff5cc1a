import * as vscode from 'vscode';
import { inOwnFile, type Problem } from '../../core/problem';
import type { ActiveCount, ActiveState, CountedState } from '../counting/active-count';
import { type Countable, type Counts, isDocument, toRange } from '../counting/counts';
import { Feature } from '../feature';
import { diagnostic } from '../marks';

/** What is wrong in the active document. */
export class Diagnostics extends Feature {
  private readonly collection = this.own(vscode.languages.createDiagnosticCollection('promptscale'));
  private marked: CountedState | undefined;

  constructor(active: ActiveCount, counts: Counts) {
    super();
    this.own(active.onDidChange((state) => this.update(state, active.subject)));
    this.own(vscode.workspace.onDidCloseTextDocument(({ uri }) => this.collection.delete(uri)));
    // Only the active document is recounted, so the others' marks would go out of date.
    this.own(
      counts.onDidChange((document) =>
        document ? document !== active.document && this.collection.delete(document.uri) : this.collection.clear(),
      ),
    );
  }

  private update(state: ActiveState, subject: Countable | undefined): void {
    // A document that was left before its last edit was counted would keep the marks from before that edit.
    const { document: last, version } = this.marked ?? {};
    if (last && last !== subject && last.version !== version) this.collection.delete(last.uri);

    if (state.kind !== 'counted' || !isDocument(state.document)) return;
    this.marked = state;
    const { document } = state;
    const { problems } = state.status;
    if (problems.length === 0 && !this.collection.get(document.uri)?.length) return;
    this.collection.set(
      document.uri,
      problems.map((problem) => diagnosticIn(document, problem)),
    );
  }
}

function diagnosticIn(document: vscode.TextDocument, problem: Problem): vscode.Diagnostic {
  const own = inOwnFile(problem);
  const marked = diagnostic(toRange(document, own), own.message, own.severity);
  if (problem.elsewhere) {
    const { file, line, character } = problem.elsewhere;
    const place = new vscode.Location(vscode.Uri.file(file), new vscode.Position(line, character));
    marked.relatedInformation = [new vscode.DiagnosticRelatedInformation(place, 'It is here.')];
  }
  return marked;
}
