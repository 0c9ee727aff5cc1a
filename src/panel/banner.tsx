import type { ComponentChildren, JSX } from 'preact';
import { send } from './host';
import { Notice } from './parts';
import type { RemovalNotice } from './protocol';

interface BannerProps {
  isBehind: boolean;
  /** Why the request can no longer be counted. */
  cause: ComponentChildren;
  removal: RemovalNotice | undefined;
}

/** The strip at the foot of the panel. It is there while empty too, so that a screen reader hears what comes. */
export function Banner(props: BannerProps): JSX.Element {
  return (
    <div class="banner" role="status">
      {newsOf(props)}
    </div>
  );
}

function newsOf({ isBehind, cause, removal }: BannerProps): JSX.Element | undefined {
  if (isBehind)
    return (
      <Notice icon="info">
        <b>Behind.</b> Your last changes are still being counted.
      </Notice>
    );
  if (cause)
    return (
      <Notice icon="warning">
        <b>Out of date.</b> {cause}
      </Notice>
    );
  if (!removal) return undefined;
  return (
    <Notice icon={removal.isDone ? 'info' : 'warning'}>
      {removal.text}{' '}
      {removal.isDone && (
        <button class="link" onClick={() => send({ type: 'undo' })}>
          Undo
        </button>
      )}
    </Notice>
  );
}
