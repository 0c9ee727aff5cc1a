import type { PanelMessage, SavedState } from './protocol';

declare function acquireVsCodeApi(): { postMessage(message: PanelMessage): void; setState(state: SavedState): void };

const api = acquireVsCodeApi();

export function send(message: PanelMessage): void {
  api.postMessage(message);
}

export function save(state: SavedState): void {
  api.setState(state);
}
