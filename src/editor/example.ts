import * as vscode from 'vscode';

/** Opens a copy of the example request, which the user can edit freely. */
export async function openExample(extensionUri: vscode.Uri): Promise<void> {
  const bytes = await vscode.workspace.fs.readFile(
    vscode.Uri.joinPath(extensionUri, 'media', 'examples', 'agent-request.json'),
  );
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: 'json', content: new TextDecoder().decode(bytes) }),
  );
}
