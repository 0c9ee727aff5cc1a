import type { JSX } from 'preact';
import { formatFigure, formatTokens } from '../core/views/wording';
import { send } from './host';
import { CommandLink, Icon, Meter, Section } from './parts';
import type { Compared, ComparisonState } from './protocol';

export interface ComparisonProps {
  state: ComparisonState;
  models: Compared[];
}

/** The same document on each model that is on disk, fewest tokens first. */
export function Comparison({ state, models, currentId }: ComparisonProps & { currentId: string }): JSX.Element {
  const most = Math.max(...models.map(({ count }) => count?.tokens ?? 0));
  const aside = {
    pending: <span>Counting…</span>,
    'on-request': (
      <button class="link" onClick={() => send({ type: 'compare' })}>
        Compare
      </button>
    ),
    current: <CommandLink name="selectModel">More models</CommandLink>,
  }[state];
  return (
    <Section title="By model" aside={aside}>
      <div class="comparison">
        {models
          .toSorted((a, b) => (a.count?.tokens ?? Infinity) - (b.count?.tokens ?? Infinity))
          .map(({ id, label, count, error }) => (
            <button
              key={id}
              class={id === currentId ? 'row current' : 'row'}
              title={error ?? count?.caveats.map(({ message }) => message).join(' ')}
              aria-label={`${label}, ${count && state === 'current' ? formatTokens(count) : 'no count'}`}
              aria-current={id === currentId}
              onClick={() => send({ type: 'select-model', id })}
            >
              <Icon name={id === currentId ? 'check' : 'blank'} />
              <span class="label">{label}</span>
              <Meter part={count?.tokens ?? 0} whole={most} />
              <span class="tokens">{state !== 'current' ? '…' : count ? formatFigure(count) : 'refused'}</span>
            </button>
          ))}
      </div>
    </Section>
  );
}
