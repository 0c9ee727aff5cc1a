import type { ComponentChildren, JSX } from 'preact';
import { type Breakdown, GROUP_LABELS, GROUPS, type Summary } from '../core/count/report';
import { describeUsage, formatCount, formatFigure, formatShare } from '../core/views/wording';
import { CommandLink, Icon, Notice } from './parts';

export function SummaryHeader({
  name,
  summary,
  children,
}: {
  name: string;
  summary: Summary;
  children: ComponentChildren;
}): JSX.Element {
  const { kind, tokens, model, caveats, notes, breakdown } = summary;
  const overflows = kind !== 'dataset' && tokens > (model.contextWindow ?? Infinity);
  return (
    <div class="summary">
      <p class="file">
        <span>{name}</span>
        {breakdown && <CommandLink name="showPrompt">Show prompt</CommandLink>}
      </p>
      <div class="headline">
        <h1>
          <b>{formatFigure(summary)}</b> {tokens === 1 ? 'token' : 'tokens'}
        </h1>
        <span class="model" title={model.reason}>
          <CommandLink name="selectModel">
            {model.label} <Icon name="chevron-down" />
          </CommandLink>
        </span>
      </div>
      <p class={overflows ? 'usage over' : 'usage'}>{describeUsage(summary).join(' · ')}</p>
      {breakdown && kind !== 'text' && tokens > 0 && <Bar breakdown={breakdown} total={tokens} />}
      {caveats.map(({ message }) => (
        <Notice key={message} icon="warning">
          {message}
        </Notice>
      ))}
      {notes.map((note) => (
        <Notice key={note} icon="info">
          {note}
        </Notice>
      ))}
      {children}
    </div>
  );
}

function Bar({ breakdown, total }: { breakdown: Breakdown; total: number }): JSX.Element {
  const groups = GROUPS.filter((group) => breakdown[group] > 0);
  return (
    <>
      <div class="bar" aria-hidden="true">
        {groups.map((group) => (
          <span
            key={group}
            class={group}
            style={{ flexGrow: breakdown[group] }}
            title={`${GROUP_LABELS[group]}: ${formatCount(breakdown[group])}`}
          />
        ))}
      </div>
      <ul class="legend">
        {groups.map((group) => (
          <li key={group} class={group}>
            {GROUP_LABELS[group]} <span>{formatShare(breakdown[group], total)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
