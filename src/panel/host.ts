import type { PanelMessage } from './protocol';

declare function acquireVsCodeApi(): { postMessage(message: PanelMessage): void };

const api = acquireVsCodeApi();

export function send(message: PanelMessage): void {
  api.postMessage(message);
}
