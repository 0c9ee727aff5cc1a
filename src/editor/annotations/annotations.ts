import * as vscode from 'vscode';
import { hasPrompt } from '../../core/count/report';
import { fileTypeOf, mayHoldPrompts } from '../../core/sources/file-type';
import type { ActiveCount, ActiveState } from '../counting/active-count';
import { type Counts, toPosition, toRange, toSpan } from '../counting/counts';
import { Feature, setContext } from '../feature';
import { Hints } from '../hints';
import { isCounted } from '../settings/file-settings';
import { configuration } from '../settings/settings';
import { loadedDocument } from '../tabs';
import { inMarkdown } from '../text';

const PROMPT_FILE =
  /(?:^|\/)(?:AGENTS|CLAUDE|GEMINI|SKILL|copilot-instructions)(?:\.local|\.override)?\.md$|\/\.claude\/(?:rules|commands|agents)\/.+\.md$|\.(?:prompt|instructions|agent)\.md$|\.mdc$/i;

/** Hovers, inlay hints and the title bar's button, in documents that have a breakdown. */
export class Annotations extends Feature implements vscode.HoverProvider {
  /** Files of other types that have turned out to hold a request, and those that have not. */
  private readonly hasBreakdown = new Map<string, boolean>();
  private readonly hints = this.own(new Hints('*', (document, range) => this.hintsIn(document, range)));

  constructor(
    private readonly counts: Counts,
    active: ActiveCount,
  ) {
    super();
    this.own(vscode.languages.registerHoverProvider('*', this));
    this.own(counts.onDidChangeAll(() => this.hints.refresh()));
    // The editor asks again by itself after an edit, but not when an included file changes.
    this.own(counts.onDidRefresh((file) => loadedDocument(file.uri) && this.hints.refresh()));
    // Nor when another cell does, in which a constant may be.
    this.own(vscode.workspace.onDidChangeNotebookDocument(() => this.hints.refresh()));
    this.own(active.onDidChange((state) => this.learn(state)));
    this.own(vscode.workspace.onDidCloseTextDocument(({ uri }) => this.hasBreakdown.delete(uri.toString())));
  }

  async provideHover(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.Hover | undefined> {
    if (!this.applies(document)) return undefined;
    const hover = await this.counts.tryAsk(document, 'hover', toPosition(position));
    if (!hover) return undefined;
    const text = `**${inMarkdown(hover.lead)}** · ${inMarkdown(hover.rest)}${hover.note ? `\n\n${inMarkdown(hover.note)}` : ''}`;
    return new vscode.Hover(new vscode.MarkdownString(text), hover.range && toRange(document, hover.range));
  }

  private async hintsIn(document: vscode.TextDocument, range: vscode.Range): Promise<vscode.InlayHint[]> {
    if (!this.applies(document) || !configuration(document).get('inlayHints')) return [];
    const hints = (await this.counts.tryAsk(document, 'hints', toSpan(range))) ?? [];
    return hints.map(({ offset, label, isTotal }) =>
      Object.assign(new vscode.InlayHint(document.positionAt(offset), label), {
        paddingLeft: !isTotal,
        paddingRight: true,
      }),
    );
  }

  private applies(document: vscode.TextDocument): boolean {
    const type = fileTypeOf(document.uri.path, document.languageId);
    const likely = type === 'markdown' ? PROMPT_FILE.test(document.uri.path) : type !== 'other';
    const mayBeCode = mayHoldPrompts(type) || type === 'notebook';
    return (mayBeCode || (this.hasBreakdown.get(document.uri.toString()) ?? likely)) && isCounted(document);
  }

  private learn(state: ActiveState): void {
    if (state.kind !== 'counted' || !state.status.summary) return;
    const { uri } = state.document;
    const has = hasPrompt(state.status) || PROMPT_FILE.test(uri.path);
    if (this.hasBreakdown.get(uri.toString()) === has) return;
    this.hasBreakdown.set(uri.toString(), has);
    // Over a remote connection the window and this host know a file by different URIs, but by one path.
    const uris = [...this.hasBreakdown].flatMap(([id, yes]) => (yes ? [vscode.Uri.parse(id)] : []));
    setContext(
      'pathsWithBreakdown',
      uris.flatMap(({ path, fsPath }) => [path, fsPath]),
    );
    this.hints.refresh();
  }
}
