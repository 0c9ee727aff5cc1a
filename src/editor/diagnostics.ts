import * as vscode from 'vscode';
import { describeUse, excessOf } from '../core/budgets/budget';
import { type Problem, warningAt } from '../core/problem';
import type { ActiveCount, ActiveState } from './active-count';
import { type Counts, toRange } from './counts';
import { Feature } from './feature';

export class Diagnostics extends Feature {
  private readonly collection = this.own(vscode.languages.createDiagnosticCollection('promptscale'));

  constructor(active: ActiveCount, counts: Counts) {
    super();
    this.own(active.onDidChange((state) => this.update(state)));
    this.own(vscode.workspace.onDidCloseTextDocument(({ uri }) => this.collection.delete(uri)));
    // Only the active document is recounted, so the others' marks would go out of date.
    this.own(
      counts.onDidChange((document) =>
        document ? document !== active.document && this.collection.delete(document.uri) : this.collection.clear(),
      ),
    );
  }

  private update(state: ActiveState): void {
    if (state.kind !== 'counted') return;
    const { document, status, budget } = state;
    const overBudget = status.error ? undefined : budget.filter(excessOf).map(describeUse)[0];
    const problems = overBudget
      ? [
          warningAt({ start: 0, end: Math.min(document.lineAt(0).text.length, 200) }, 'over-budget', overBudget),
          ...status.problems,
        ]
      : status.problems;
    if (problems.length === 0 && !this.collection.get(document.uri)?.length) return;
    this.collection.set(
      document.uri,
      problems.map((problem) => toDiagnostic(document, problem)),
    );
  }
}

function toDiagnostic(document: vscode.TextDocument, problem: Problem): vscode.Diagnostic {
  const severity = problem.severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(toRange(document, problem), problem.message, severity), {
    source: 'Promptscale',
  });
}
