import { render } from 'preact';
import { App } from './app';
import { keepingFocus, resumeFocusOnReturn } from './focus';
import { save, send } from './host';
import type { Subject } from './protocol';

const scrollPositions = new Map<string, number>();
let shownId: string | undefined;

window.addEventListener('message', ({ data: subject }: MessageEvent<Subject>) => {
  // While the same document is counted again, its rows stay, and so does the reader's place among them.
  const isRecounting = subject.kind === 'counting' && shownId !== undefined && subject.id === shownId;
  document.body.ariaBusy = String(isRecounting);
  if (isRecounting) return;

  const id = subject.kind === 'counted' ? subject.id : undefined;
  if (shownId && shownId !== id) scrollPositions.set(shownId, window.scrollY);
  keepingFocus(() => render(<App subject={subject} />, document.body));
  if (id && id !== shownId) {
    window.scrollTo(0, scrollPositions.get(id) ?? 0);
    save({ id });
  }
  shownId = id;
});

document.addEventListener('keydown', ({ key, ctrlKey, metaKey, shiftKey }) => {
  if (key === 'z' && (ctrlKey || metaKey) && !shiftKey) send({ type: 'undo' });
});

resumeFocusOnReturn();
render(<App subject={{ kind: 'counting', id: undefined }} />, document.body);
send({ type: 'ready' });
