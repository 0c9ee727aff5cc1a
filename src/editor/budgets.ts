import * as vscode from 'vscode';
import type { BudgetUse } from '../core/budgets/budget';
import type { Summary } from '../core/count/report';
import type { Counts } from './counts';
import { Feature } from './feature';
import { pathInFolder } from './file-settings';

export class Budgets extends Feature {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  /** What `usesOf` gives may have changed. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly counts: Counts) {
    super();
  }

  /** The budgets that hold for a document, the fullest first. */
  usesOf({ uri }: vscode.TextDocument, summary: Summary | undefined): BudgetUse[] {
    const budget = this.counts.rules
      .at(uri)
      .budgetsOf(pathInFolder(uri))
      .find(({ per }) => per === 'file');
    return budget && summary ? [{ ...budget, tokens: summary.tokens, basis: summary.basis }] : [];
  }
}
