import * as vscode from 'vscode';

/** The file that a tab shows. Settings, the walkthrough, terminals and webviews show none. */
export function fileOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input as { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  return input?.uri ?? input?.modified;
}

export function shows(tab: vscode.Tab | undefined, uri: vscode.Uri): boolean {
  const file = fileOf(tab);
  return uri.scheme === 'vscode-notebook-cell' ? file?.path === uri.path : file?.toString() === uri.toString();
}

/** The tabs of a document, those in front first. */
export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => shows(tab, uri));
  return tabs.sort((a, b) => Number(b.isActive) - Number(a.isActive));
}

export function loadedDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

/** The document of an open tab. After a reload, the editor loads only those in front. */
export async function documentInTab(uri: vscode.Uri): Promise<vscode.TextDocument | undefined> {
  const loaded = loadedDocument(uri);
  if (loaded || tabsOf(uri).length === 0) return loaded;
  return vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
}
