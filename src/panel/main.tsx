import { render } from 'preact';
import { App, type PanelState } from './app';
import { send } from './host';
import type { HostMessage } from './protocol';

const state: PanelState = { subject: { kind: 'counting' }, comparison: { state: 'pending', models: [] } };
const scrollPositions = new Map<string, number>();
let shownId: string | undefined;

window.addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
  if (data.type === 'comparison') {
    state.comparison = { state: data.state, models: data.models ?? state.comparison.models };
    return draw();
  }
  const { subject } = data;
  const id = subject.kind === 'counted' ? subject.id : undefined;
  if (shownId && shownId !== id) scrollPositions.set(shownId, window.scrollY);
  if (id !== shownId) state.comparison = { state: 'pending', models: [] };
  state.subject = subject;
  draw();
  if (id && id !== shownId) window.scrollTo(0, scrollPositions.get(id) ?? 0);
  shownId = id;
});

function draw(): void {
  render(<App {...state} />, document.body);
}

draw();
send({ type: 'ready' });
