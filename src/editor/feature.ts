import * as vscode from 'vscode';

/** A feature that owns its listeners and commands. */
export abstract class Feature implements vscode.Disposable {
  private readonly owned: vscode.Disposable[] = [];

  dispose(): void {
    for (const disposable of this.owned.splice(0).reverse()) disposable.dispose();
  }

  protected own<T extends vscode.Disposable>(disposable: T): T {
    this.owned.push(disposable);
    return disposable;
  }

  protected command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): void {
    this.own(vscode.commands.registerCommand(`promptscale.${name}`, run));
  }
}

export function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `promptscale.${name}`, value);
}
