import * as vscode from 'vscode';

/** A provider of inlay hints, for as long as it is registered. */
export class Hints implements vscode.Disposable {
  private registration: vscode.Disposable | undefined;

  constructor(
    private readonly selector: vscode.DocumentSelector,
    private readonly provider: vscode.InlayHintsProvider,
  ) {
    this.refresh();
  }

  /** The editor misses `onDidChangeInlayHints` while it waits for any extension's hints, but never a new provider. */
  refresh(): void {
    const old = this.registration;
    this.registration = vscode.languages.registerInlayHintsProvider(this.selector, this.provider);
    // With no provider in between, the hints would blink.
    old?.dispose();
  }

  dispose(): void {
    this.registration?.dispose();
  }
}
