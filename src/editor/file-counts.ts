import { dirname, relative } from 'node:path';
import * as vscode from 'vscode';
import { formatCount, formatShare, formatTokens, plural } from '../core/views/wording';
import { describeFolderCount, type FolderNode } from '../node/files/count-folder';
import { Thread, WorkerStopped } from '../node/thread';
import type { FileService, FileServiceHost } from '../worker/file-service';
import type { Counts } from './counts';
import type { Downloads } from './downloads';
import { Feature, setContext } from './feature';
import { inNotification } from './text';

const VIEW = 'promptscale.fileCounts';

/** Counts files and folders from the Explorer, and shows them there as a tree, heaviest first. */
export class FileCounts extends Feature implements vscode.TreeDataProvider<FolderNode> {
  private root: FolderNode | undefined;
  private thread: Thread<FileService> | undefined;

  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = this.own(
    vscode.window.createTreeView(VIEW, { treeDataProvider: this, showCollapseAll: true }),
  );

  constructor(
    private readonly script: string,
    private readonly store: string,
    private readonly counts: Counts,
    private readonly downloads: Downloads,
  ) {
    super();
    this.command('countFiles', (clicked?: vscode.Uri, selected?: vscode.Uri[]) =>
      this.count(
        selected?.length
          ? selected
          : clicked
            ? [clicked]
            : (vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? []),
      ),
    );
    this.command('closeFileCounts', () => this.show(undefined));
    this.own({ dispose: () => this.thread?.stop() });
  }

  getChildren(node = this.root): FolderNode[] {
    return node?.children ?? [];
  }

  getTreeItem(node: FolderNode): vscode.TreeItem {
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const uri = vscode.Uri.file(node.path);
    const item = new vscode.TreeItem(
      uri,
      node.children
        ? this.root?.children?.length === 1 && this.root.children[0] === node
          ? Expanded
          : Collapsed
        : None,
    );
    item.description = node.error
      ? `not counted: ${node.error}`
      : `${formatTokens(node)} · ${formatShare(node.tokens, this.root?.tokens ?? 0)}`;
    item.tooltip = [node.path, node.error ?? [], node.caveats.map(({ message }) => message)].flat().join('\n');
    if (node.error) item.iconPath = new vscode.ThemeIcon('error', new vscode.ThemeColor('errorForeground'));
    if (!node.children) item.command = { command: 'vscode.open', title: 'Open', arguments: [uri] };
    return item;
  }

  private async count(uris: vscode.Uri[]): Promise<void> {
    const paths = uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
    const obstacle =
      this.counts.settingsError ?? (paths.length === 0 ? 'Open a folder on disk to count its files.' : undefined);
    if (obstacle) return void vscode.window.showInformationMessage(inNotification(obstacle));

    const options = { location: vscode.ProgressLocation.Notification, title: 'Counting tokens', cancellable: true };
    await vscode.window.withProgress(options, async (progress, cancellation) => {
      let reported = 0;
      const host: FileServiceHost = {
        ensure: (entry) => this.downloads.ensure(entry),
        progress(done, total) {
          progress.report({
            message: `${formatCount(done)} of ${plural(total, 'file')}`,
            increment: ((done - reported) / total) * 100,
          });
          reported = done;
        },
      };
      this.thread?.stop();
      const thread = (this.thread = new Thread<FileService>(this.script, { store: this.store, job: 'files' }, host));
      cancellation.onCancellationRequested(() => thread.stop());
      try {
        const counted = await thread.remote.countFiles(this.counts.settings, commonParent(paths), paths);
        this.view.message = `${describeFolderCount(counted)}. Counted as saved at ${new Date().toLocaleTimeString()}.`;
        this.show(counted.tree);
        await vscode.commands.executeCommand(`${VIEW}.focus`);
      } catch (error) {
        if (!(error instanceof WorkerStopped && (cancellation.isCancellationRequested || thread !== this.thread)))
          throw error;
      } finally {
        thread.stop();
      }
    });
  }

  private show(root: FolderNode | undefined): void {
    this.root = root;
    setContext('hasFileCounts', root !== undefined);
    this.changed.fire();
  }
}

function commonParent(paths: string[]): string {
  let parent = dirname(paths[0]!);
  while (parent !== dirname(parent) && paths.some((path) => /^(?:\.\.(?:[\\/]|$)|$)/.test(relative(parent, path))))
    parent = dirname(parent);
  return parent;
}
