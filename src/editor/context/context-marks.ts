import * as vscode from 'vscode';
import { totalOf } from '../../core/context/report';
import type { FileUse } from '../../core/context/wording';
import { formatCount } from '../../core/text/words';
import { formatFigure, formatTokens } from '../../core/views/wording';
import { Feature } from '../feature';
import { Hints } from '../hints';
import { markOf } from '../marks';
import { isCounted } from '../settings/file-settings';
import { configuration } from '../settings/settings';
import type { LiveContext } from './live-context';

/** Diagnostics, and the hints on imports and skills, in the files that agents load. */
export class ContextMarks extends Feature {
  private readonly collection = this.own(vscode.languages.createDiagnosticCollection('promptscale.context'));
  private shown = '';

  constructor(private readonly live: LiveContext) {
    super();
    const hints = this.own(new Hints({ scheme: 'file' }, (document) => this.hintsIn(document)));
    this.own(live.onDidChange(() => hints.refresh()));
    this.own(live.onDidChange(() => this.showProblems()));
  }

  private hintsIn(document: vscode.TextDocument): vscode.InlayHint[] {
    const { uri, lineCount } = document;
    const uses = this.live.usesOf(uri);
    if (uses.length === 0 || !configuration(document).get('inlayHints') || !isCounted(document)) return [];
    const lines = new Map<number, { label: string; tooltip: string[] }>();
    // The editor gives all of a line's hints 43 characters, so it shows the first agent's figure and its tooltip has all.
    for (const use of uses)
      for (const [line, figures] of figuresOf(use)) {
        if (line > lineCount) continue;
        const { name } = use.agent;
        // A figure without a name is that of the agent in the status bar. A name leaves room for only one.
        const label = use === uses[0] ? figures.join(', ') : `${name}: ${figures[0]}`;
        if (!lines.has(line)) lines.set(line, { label, tooltip: [] });
        lines.get(line)!.tooltip.push(`${name}: ${figures.join(', ')}`);
      }
    return Array.from(lines, ([line, { label, tooltip }]) =>
      Object.assign(new vscode.InlayHint(document.lineAt(line - 1).range.end, label), {
        paddingLeft: true,
        tooltip: tooltip.join(' · '),
      }),
    );
  }

  private showProblems(): void {
    const found = this.live.agents.flatMap(({ problems, budget }) => [
      ...problems,
      ...(budget?.finding?.code === 'over-budget' ? [{ ...budget.finding, severity: 'warning' }] : []),
    ]);
    // Several agents may find the same mistake.
    const distinct = new Map(found.map((problem) => [`${problem.file}:${problem.line}:${problem.message}`, problem]));
    const shown = [...distinct.keys()].join();
    if (shown === this.shown) return;
    this.shown = shown;
    this.collection.clear();
    this.collection.set(
      Array.from(distinct.values(), ({ file, line, message, severity }): [vscode.Uri, vscode.Diagnostic[]] => {
        const mark = markOf({ line, message });
        if (severity === 'info') mark.severity = vscode.DiagnosticSeverity.Information;
        return [vscode.Uri.file(file), [mark]];
      }),
    );
  }
}

/** By line: what a skill costs when listed and when used, or what the line's imports bring in together. */
function figuresOf({ agent: { basis }, row: { tokens, whenUsed }, imports }: FileUse): Map<number, string[]> {
  const figures = new Map<number, string[]>();
  if (whenUsed !== undefined)
    figures.set(1, [`${formatFigure({ tokens, basis })} listed`, `${formatCount(whenUsed)} when used`]);
  for (const line of new Set(imports.map(({ importedAt }) => importedAt!.line))) {
    const own = imports.filter(({ importedAt }) => importedAt!.line === line);
    figures.set(line, [formatTokens({ tokens: totalOf(own), basis })]);
  }
  return figures;
}
