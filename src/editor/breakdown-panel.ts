import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { GROUPS } from '../core/count/report';
import type { Range } from '../core/text/chunked-text';
import { type Opened, type Order, PAGE } from '../core/views/outline';
import { type Compared, type HostMessage, PANEL_COMMANDS, type PanelMessage, type Subject } from '../panel/protocol';
import type { ActiveCount } from './active-count';
import { coalesce } from './coalesce';
import { compareModels } from './comparison';
import { type Counts, toRange } from './counts';
import { Feature } from './feature';
import type { ModelPicker } from './model-picker';

const VIEW_TYPE = 'promptscale.breakdown';
/** Every model counts the whole document, so the comparison waits for a pause in typing. */
const COMPARE_DELAY_MS = 700;
const MAX_TOKENS_COMPARED_UNASKED = 500_000;

export class BreakdownPanel extends Feature {
  private panel: vscode.WebviewPanel | undefined;
  private order: Order = 'document';
  private readonly openRows = new WeakMap<vscode.TextDocument, Opened['rows']>();
  /** What the shown comparison is for. */
  private compared: { document: vscode.TextDocument; version: number } | undefined;
  private compareTimer: NodeJS.Timeout | undefined;
  private readonly update: () => void;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly counts: Counts,
    private readonly active: ActiveCount,
    private readonly picker: ModelPicker,
  ) {
    super();
    this.update = coalesce(
      () => this.render(),
      (error) => counts.log.error(error as Error),
    );
    this.own(active.onDidChange(this.update));
    this.own(counts.onDidChange((document) => document ?? (this.compared = undefined)));
    this.own(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) => Promise.resolve(this.adopt(panel)),
      }),
    );
    this.own({ dispose: () => clearTimeout(this.compareTimer) });
    this.command('showBreakdown', () => {
      if (this.panel) return this.panel.reveal(undefined, true);
      const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Token Breakdown', place, { retainContextWhenHidden: true }),
      );
    });
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const folders = ['dist', 'media'].map((name) => vscode.Uri.joinPath(this.extensionUri, name));
    this.panel?.dispose();
    this.panel = panel;
    panel.webview.options = { enableScripts: true, localResourceRoots: folders };
    panel.webview.html = pageFor(panel.webview, this.extensionUri);
    panel.webview.onDidReceiveMessage((message: PanelMessage) => this.receive(message));
    panel.onDidChangeViewState(this.update);
    panel.onDidDispose(() => (this.panel = undefined));
  }

  private receive(message: PanelMessage): unknown {
    const { document } = this.active;
    switch (message.type) {
      case 'reveal':
        return document && this.reveal(document, message.range, message.version, message.focus);
      case 'command':
        return PANEL_COMMANDS.includes(message.name) && vscode.commands.executeCommand(`promptscale.${message.name}`);
      case 'select-model': {
        const entry = this.counts.registry.named(message.id);
        return entry && this.picker.select(entry);
      }
      case 'compare':
        return document && this.compare(document);
      case 'ready':
        this.compared = undefined;
        break;
      case 'order':
        this.order = message.order;
        break;
      case 'open':
        if (document) this.rowsOf(document)[message.id] = message.children;
        break;
    }
    return this.update();
  }

  private async reveal(document: vscode.TextDocument, offsets: Range, version: number, focus: boolean): Promise<void> {
    if (version !== document.version) return;
    const range = toRange(document, offsets);
    const viewColumn =
      vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn ??
      vscode.ViewColumn.One;
    const editor = await vscode.window.showTextDocument(document, { viewColumn, preserveFocus: !focus });
    editor.selection = new vscode.Selection(range.end, range.start);
    editor.revealRange(
      new vscode.Range(range.start, range.start),
      vscode.TextEditorRevealType.InCenterIfOutsideViewport,
    );
  }

  private rowsOf(document: vscode.TextDocument): Opened['rows'] {
    if (!this.openRows.has(document))
      this.openRows.set(document, Object.fromEntries(GROUPS.map((_, index) => [index, PAGE])));
    return this.openRows.get(document)!;
  }

  private async render(): Promise<void> {
    if (!this.panel?.visible) return;
    const { state } = this.active;
    if (state.kind !== 'counted')
      return this.show(state.kind === 'downloading' ? { kind: state.kind, model: state.model.label } : state);

    const { document, version } = state;
    const opened = { order: this.order, rows: this.rowsOf(document) };
    const { cursor } = this.active;
    const overview = await this.counts.tryAsk(document, (service, id) => service.overview(id, opened, cursor));
    if (!overview || document !== this.active.document || version !== document.version) return;

    const { error, summary } = overview.status;
    const errorLine = error && error.start >= 0 ? document.positionAt(error.start).line + 1 : undefined;
    this.show({
      kind: 'counted',
      id: document.uri.toString(),
      name: posix.basename(document.uri.path),
      version,
      overview,
      opened,
      errorLine,
    });

    if (this.compared?.document === document && this.compared.version === version) return;
    this.compared = { document, version };
    clearTimeout(this.compareTimer);
    const waits = error !== undefined || !summary || summary.tokens > MAX_TOKENS_COMPARED_UNASKED;
    this.post({ type: 'comparison', state: waits ? 'on-request' : 'pending' });
    if (!waits) this.compareTimer = setTimeout(() => void this.compare(document), COMPARE_DELAY_MS);
  }

  private async compare(document: vscode.TextDocument): Promise<void> {
    const { compared } = this;
    const isWanted = (): boolean =>
      this.compared === compared && this.panel !== undefined && document.version === compared?.version;
    const models: Compared[] = [];
    this.post({ type: 'comparison', state: 'pending' });
    await compareModels(this.counts, document, ({ id, label }, result) => {
      models.push(typeof result === 'string' ? { id, label, error: result } : { id, label, count: result });
      return isWanted();
    });
    if (isWanted()) this.post({ type: 'comparison', state: 'current', models });
  }

  private show(subject: Subject): void {
    this.post({ type: 'subject', subject });
  }

  private post(message: HostMessage): void {
    void this.panel?.webview.postMessage(message);
  }
}

function pageFor(webview: vscode.Webview, root: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (...path: string[]): string => webview.asWebviewUri(vscode.Uri.joinPath(root, ...path)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Token Breakdown</title>
    <link rel="stylesheet" href="${address('dist', 'codicon.css')}">
    <link rel="stylesheet" href="${address('media', 'panel.css')}">
  </head>
  <body><script nonce="${nonce}" src="${address('dist', 'panel.js')}"></script></body>
</html>`;
}
