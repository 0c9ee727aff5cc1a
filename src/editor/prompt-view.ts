import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Position } from '../core/text/source-text';
import type { ActiveCount } from './active-count';
import type { Counts } from './counts';
import { Feature } from './feature';

const SCHEME = 'promptscale-prompt';
/** The whole prompt is sent each time, so it waits for a pause in typing. */
const REFRESH_DELAY_MS = 120;

/** The request whose prompt a document shows, if it is such a document. */
export function sourceOfPrompt(document: vscode.TextDocument | undefined): vscode.TextDocument | undefined {
  return document?.uri.scheme === SCHEME ? sourceAt(document.uri) : undefined;
}

function sourceAt(prompt: vscode.Uri): vscode.TextDocument | undefined {
  const source = Buffer.from(prompt.query, 'base64url').toString();
  return vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === source);
}

function promptUri({ uri }: vscode.TextDocument): vscode.Uri {
  const query = Buffer.from(uri.toString()).toString('base64url');
  return vscode.Uri.from({ scheme: SCHEME, path: `/${posix.basename(uri.path)}.laid-out`, query });
}

export interface ShownPrompt {
  /** The editor makes its line ends uniform, so offsets into the prompt are offsets into this. */
  text: string;
  /** Which of the source's requests it is. */
  cursor: Position;
}

/** The text that the model would receive, as a read-only document that follows its request. */
export class PromptView extends Feature implements vscode.TextDocumentContentProvider {
  private readonly shown = new Map<string, ShownPrompt>();
  private readonly timers = new Map<string, NodeJS.Timeout>();

  private readonly changed = this.own(new vscode.EventEmitter<vscode.Uri>());
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly counts: Counts,
    private readonly active: ActiveCount,
  ) {
    super();
    this.own(vscode.workspace.registerTextDocumentContentProvider(SCHEME, this));
    this.own(counts.onDidChange((document) => this.refresh(document)));
    this.own(
      active.onDidChange((state) => state.kind === 'counted' && state.status.current && this.refresh(state.document)),
    );
    this.own(
      vscode.workspace.onDidCloseTextDocument((document) => {
        this.shown.delete(document.uri.toString());
        this.refresh(document);
      }),
    );
    this.command('showPrompt', () => this.show());
  }

  promptOf({ uri }: vscode.TextDocument): ShownPrompt | undefined {
    return this.shown.get(uri.toString());
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const source = sourceAt(uri);
    const earlier = source === this.active.document ? undefined : this.shown.get(uri.toString());
    const { cursor } = earlier ?? this.active;
    const answer = source && (await this.counts.tryAsk(source, (service, id) => service.prompt(id, cursor)));
    const text = answer && 'text' in answer ? answer.text : undefined;
    this.shown.set(uri.toString(), { text: text ?? '', cursor });
    return (
      text ??
      `No prompt. ${answer && 'error' in answer ? answer.error : source ? 'The request is not counted yet.' : 'The request was closed.'}`
    );
  }

  private async show(): Promise<void> {
    const { document } = this.active;
    if (!document) return void vscode.window.showInformationMessage('Open a JSON request to see its prompt.');
    this.changed.fire(promptUri(document));
    await vscode.window.showTextDocument(promptUri(document), {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
  }

  private refresh(source: vscode.TextDocument | undefined): void {
    if (this.shown.size === 0) return;
    for (const id of source ? [promptUri(source).toString()] : this.shown.keys()) {
      if (!this.shown.has(id)) continue;
      clearTimeout(this.timers.get(id));
      const fire = (): void => {
        this.timers.delete(id);
        this.changed.fire(vscode.Uri.parse(id));
      };
      this.timers.set(id, setTimeout(fire, REFRESH_DELAY_MS));
    }
  }
}
