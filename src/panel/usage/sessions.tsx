import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatCount, lastNameIn, plural } from '../../core/text/words';
import { type SessionSpend, UNKNOWN } from '../../core/views/usage';
import { formatDollars } from '../../core/views/usage-wording';
import { send } from '../host';
import { Section, Switch } from '../parts';

type Order = 'latest' | 'dearest';

const ORDERS: [Order, string][] = [
  ['latest', 'Latest'],
  ['dearest', 'By cost'],
];
const ROWS_AT_ONCE = 100;
const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

type SessionsProps = { sessions: SessionSpend[]; showsProjects: boolean };

/** The list is one stop for the Tab key, and arrows move within it. */
export function Sessions({ sessions, showsProjects }: SessionsProps): JSX.Element {
  const [order, setOrder] = useState<Order>('latest');
  const [filter, setFilter] = useState('');
  const [length, setLength] = useState(ROWS_AT_ONCE);
  const [current, setCurrent] = useState<string>();
  const matching = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    const found = sessions.filter(({ title, agent, project }) => {
      const text = `${title} ${agent} ${showsProjects ? project : ''}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    return order === 'dearest' ? found.sort((a, b) => b.cost - a.cost || b.tokens - a.tokens) : found;
  }, [sessions, showsProjects, filter, order]);
  const listed = matching.slice(0, length);
  const stop = listed.find(({ path }) => path === current) ?? listed[0];

  return (
    <Section title="Sessions" aside={<Switch label="Order" options={ORDERS} value={order} choose={setOrder} />}>
      <div class="filter">
        <input
          type="text"
          aria-label="Filter sessions"
          placeholder="Filter"
          value={filter}
          onInput={({ currentTarget }) => (setFilter(currentTarget.value), setLength(ROWS_AT_ONCE))}
        />
        <span role="status">
          {filter && `${formatCount(matching.length)} of `}
          {plural(sessions.length, 'session')}
        </span>
      </div>
      <ul class="sessions" onKeyDown={moveFocus}>
        {listed.map((session) => (
          <li key={session.path}>
            <button
              class="row"
              tabIndex={session === stop ? 0 : -1}
              title={`${session.title}\n${session.path}`}
              onFocus={() => setCurrent(session.path)}
              onClick={() => send({ type: 'show-session', path: session.path })}
            >
              <Cells session={session} showsProject={showsProjects} />
            </button>
          </li>
        ))}
      </ul>
      {listed.length < matching.length && (
        <p class="inset">
          <button class="link more" onClick={() => setLength(length + ROWS_AT_ONCE)}>
            Show more ({formatCount(matching.length - listed.length)} left)
          </button>
        </p>
      )}
    </Section>
  );
}

function Cells({ session, showsProject }: { session: SessionSpend; showsProject: boolean }): JSX.Element {
  const { title, agent, project, time, calls, peak } = session;
  const folder = showsProject && project !== UNKNOWN && lastNameIn(project);
  // A damaged log may hold a time that is no date.
  const when = time !== undefined && !Number.isNaN(new Date(time).getTime()) && TIMES.format(time);
  return (
    <>
      <span class="title">{title}</span> <span class="spent">{formatDollars(session)}</span>{' '}
      <span class="origin">{[agent, folder, when].filter(Boolean).join(' · ')}</span>{' '}
      <span class="size">
        {plural(calls, 'turn')}
        {peak !== undefined && ` · peak ${formatCount(peak)}`}
      </span>
    </>
  );
}

function moveFocus(event: JSX.TargetedKeyboardEvent<HTMLElement>): void {
  const rows = Array.from(event.currentTarget.querySelectorAll('button'));
  const at = rows.indexOf(event.target as HTMLButtonElement);
  const targets: Record<string, number> = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 };
  if (!(event.key in targets)) return;
  event.preventDefault();
  rows[targets[event.key]!]?.focus();
}
