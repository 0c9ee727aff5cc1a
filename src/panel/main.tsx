import { render } from 'preact';
import { App } from './app';
import { focusFirstStop, keepingFocus, resumeFocusOnReturn } from './focus';
import { send } from './host';
import { type CountedSubject, type PanelState, TAKE_FOCUS } from './protocol';

const scrollPositions = new Map<string, number>();
let shown: CountedSubject | undefined;

window.addEventListener('message', ({ data: state }: MessageEvent<PanelState | typeof TAKE_FOCUS>) => {
  if (state === TAKE_FOCUS) return window.focus();
  // While the same document is counted again, its rows stay, and so does the reader's place among them.
  const isBehind = state.subject.kind === 'counting' && shown !== undefined && state.subject.id === shown.id;
  const subject = isBehind ? shown! : state.subject;
  const counted = subject.kind === 'counted' ? subject : undefined;
  if (shown && shown.id !== counted?.id) scrollPositions.set(shown.id, window.scrollY);
  keepingFocus(() => render(<App {...state} subject={subject} isBehind={isBehind} />, document.body));
  const isNew = counted && counted.id !== shown?.id;
  if (isNew) window.scrollTo(0, scrollPositions.get(counted.id) ?? 0);
  if (isNew || (subject.kind === 'counting' && subject.early)) focusFirstStop();
  shown = counted;
});

document.addEventListener('keydown', (event) => {
  if (event.key.toLowerCase() !== 'z' || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
  // The editor would get the key too. It learns late that the page has the focus, and till then undoes in the text.
  event.stopPropagation();
  event.preventDefault();
  send({ type: 'undo' });
});

resumeFocusOnReturn();
render(<App subject={{ kind: 'counting' }} isBehind={false} />, document.body);
send({ type: 'ready' });
