import type { JSX } from 'preact';
import type { Location } from '../core/location';
import { formatCount } from '../core/text/words';
import type { Order } from '../core/views/outline';
import { describeExcess, formatFloor } from '../core/views/wording';
import { Banner } from './banner';
import { Comparison } from './comparison';
import { FileUses } from './context/files';
import { Dataset } from './dataset';
import { Difference } from './difference';
import { send } from './host';
import { CommandLink, Figures, Icon, Link, Notes, Notice, Placeholder, Section, SPINNER, Switch } from './parts';
import type { CountedSubject, MissingModel, PanelState, RowMessage, Subject } from './protocol';
import { Prompts } from './prompts';
import { IsReadOnly, SendRow, Shortlist } from './rows';
import { EarlyTimeline, type RevealIn, SessionTimeline, TurnChanges, WhatFilled } from './session';
import { SummaryHeader } from './summary';
import { Tree } from './tree';

const ORDERS: [Order, string][] = [
  ['document', 'In order'],
  ['heaviest', 'Heaviest first'],
];

export function App({ subject, leftSession, leadsToUsage, isBehind }: PanelState & { isBehind: boolean }): JSX.Element {
  return (
    <>
      {leftSession && (
        <nav class="back">
          <Link sends={{ type: 'back-to-session' }}>
            <Icon name="arrow-left" /> Back to {leftSession}
          </Link>
        </nav>
      )}
      {leadsToUsage && (
        <nav class="back">
          <CommandLink name="backToUsage">
            <Icon name="arrow-left" /> Back to Agent Usage
          </CommandLink>
        </nav>
      )}
      <Page subject={subject} isBehind={isBehind} />
    </>
  );
}

function Page({ subject, isBehind }: { subject: Subject; isBehind: boolean }): JSX.Element {
  switch (subject.kind) {
    case 'none':
      return (
        <Placeholder icon="graph" title="Nothing to count">
          Open a prompt or a JSON request, or <CommandLink name="openExample">try an example</CommandLink>.
        </Placeholder>
      );
    case 'excluded':
      return (
        <Placeholder icon="eye-closed" title="This file is not counted">
          Add it to the setting promptscale.files to see its tokens.
        </Placeholder>
      );
    case 'too-large':
      return (
        <Placeholder icon="circle-slash" title="This file is too large">
          VS Code gives extensions no file over 50 MB. Use Count Tokens in the Explorer or, for a log, Open Agent
          Session.
        </Placeholder>
      );
    case 'counting':
      if (subject.early) return <EarlyTimeline key={subject.id} id={subject.id!} {...subject.early} />;
      return <Placeholder icon={SPINNER} title="Counting…" />;
    case 'downloading':
      return (
        <Placeholder icon={SPINNER} title={`Downloading ${subject.model}…`}>
          This happens once. You can cancel it in the notification.
        </Placeholder>
      );
    case 'refused':
      return (
        <Placeholder icon="error" title="Not counted">
          {subject.message} <CommandLink name="restartCounter">Try again</CommandLink>
        </Placeholder>
      );
    case 'counted':
      return <Counted subject={subject} isBehind={isBehind} />;
  }
}

function Download({ label, cause, needsToken }: MissingModel): JSX.Element {
  return (
    <>
      {cause} {needsToken && <CommandLink name="setHubToken">Set hub token</CommandLink>}{' '}
      <CommandLink name="downloadModel">Download {label}</CommandLink>
    </>
  );
}

function Counted({ subject, isBehind }: { subject: CountedSubject; isBehind: boolean }): JSX.Element {
  const { id, name, version, overview, order, budget, missing, comparison, removal, difference } = subject;
  const { status, outline, size, dataset, session } = overview;
  const { summary, error, errorLine, current } = status;
  const sendRow = (message: RowMessage): void => send({ ...message, at: { id, version } });
  const select = (location: Location, focus: boolean, turn = session?.view.turns[session.chosen - 1]): void =>
    sendRow({ type: 'reveal', location, focus, turn: turn?.number });
  const revealIn: RevealIn = (turn, location = turn.location, focus = false) => select(location, focus, turn);
  // Moving about the timeline must not bring up the log's text, which could cover it.
  const choose: RevealIn = (turn, location = turn.location, focus = false) =>
    focus ? select(location, true, turn) : send({ type: 'choose-turn', id, turn: turn.number, location });
  // The rows of a request that is half typed no longer say where their parts are.
  const reveal = (location: Location, focus = false): void => void (error ?? select(location, focus));

  const cause = error && (
    <>
      {errorLine && (
        <button class="link" onClick={() => select({ ...error, file: overview.file }, true)}>
          Line {errorLine}:
        </button>
      )}{' '}
      {error.message}
    </>
  );
  if (!summary) {
    return (
      <Placeholder icon="error" title={missing?.hasFailed ? 'The download failed' : `${name} is not counted`}>
        {!missing?.cause && cause} {missing && <Download {...missing} />}{' '}
        {!errorLine && error?.code !== 'unreadable' && <CommandLink name="selectModel">Select a model</CommandLink>}
      </Placeholder>
    );
  }

  return (
    <SendRow value={sendRow}>
      <IsReadOnly value={session !== undefined || status.holdsCode === true}>
        <main class={error || isBehind ? 'stale' : ''} aria-busy={isBehind}>
          <Banner isBehind={isBehind} cause={cause} removal={removal} refusal={subject.refusal} />
          <SummaryHeader name={name} summary={summary} budget={budget}>
            {current?.excess && <Notice icon="error">The request at the cursor is {describeExcess(current)}</Notice>}
            {missing && (
              <Notice icon={missing.hasFailed ? 'error' : 'info'}>
                {missing.hasFailed && <b>The download failed. </b>}
                <Download {...missing} />
              </Notice>
            )}
          </SummaryHeader>
          {session && <SessionTimeline key={id} summary={summary} session={session} revealIn={choose} />}
          {difference && <Difference {...difference} />}
          {session && current && <TurnChanges summary={current} session={session} revealIn={revealIn} />}
          {session && <WhatFilled summary={summary} session={session} revealIn={revealIn} />}
          {subject.prompts && <Prompts list={subject.prompts} reveal={reveal} />}
          {subject.uses.length > 0 && <FileUses uses={subject.uses} />}
          {size && (
            <Section title="Text" aside={<CommandLink name="toggleTokenColors">Colour tokens</CommandLink>}>
              <Figures
                figures={[
                  ['Tokens', formatCount(summary.tokens)],
                  ['Characters', formatCount(size.characters)],
                  ['Bytes', formatCount(size.bytes)],
                ]}
              />
            </Section>
          )}
          {dataset && <Dataset summary={summary} dataset={dataset} reveal={reveal} />}
          {outline && !session && outline.largest.length > 0 && (
            <Section title="Largest parts">
              <Shortlist lines={outline.largest} total={outline.total} reveal={reveal} />
            </Section>
          )}
          {outline && outline.lines.length > 0 && (
            <Section
              title={titleOfTree(overview)}
              aside={
                <Switch
                  label="Order of the rows"
                  options={ORDERS}
                  value={order}
                  choose={(order) => send({ type: 'order', order })}
                />
              }
            >
              <Tree outline={outline} reveal={reveal} />
              {session && (
                <div class="inset">
                  <Notes notes={summary.notes} />
                </div>
              )}
            </Section>
          )}
          {outline && outline.omittedCount > 0 && (
            <Section
              title="Not counted or left out"
              aside={
                outline.omittedCount > outline.omitted.length &&
                `${outline.omitted.length} of ${formatCount(outline.omittedCount)}`
              }
            >
              <Shortlist lines={outline.omitted} reveal={reveal} />
            </Section>
          )}
          {!session && comparison && <Comparison {...comparison} currentId={summary.model.id} />}
        </main>
      </IsReadOnly>
    </SendRow>
  );
}

function titleOfTree({ status: { current, currentName = 'At the cursor' }, size }: CountedSubject['overview']): string {
  if (!current) return size ? 'Sections' : 'Breakdown';
  return `${current.turn ? `Turn ${formatCount(current.turn)}` : currentName}: ${formatFloor(current)}`;
}
