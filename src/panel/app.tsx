import type { ComponentChildren, JSX } from 'preact';
import type { Range } from '../core/text/chunked-text';
import { formatCount, formatTokens } from '../core/views/wording';
import { Comparison, type ComparisonProps } from './comparison';
import { Dataset } from './dataset';
import { send } from './host';
import { CommandLink, Figures, Icon, Notice, Section } from './parts';
import type { CountedSubject, Subject } from './protocol';
import { Shortlist } from './rows';
import { SummaryHeader } from './summary';
import { OrderSwitch, Tree } from './tree';

export interface PanelState {
  subject: Subject;
  comparison: ComparisonProps;
}

export function App({ subject, comparison }: PanelState): JSX.Element {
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
          VS Code gives extensions no file over 50 MB. Use Count Tokens in the Explorer.
        </Placeholder>
      );
    case 'counting':
      return <Placeholder icon="loading codicon-modifier-spin" title="Counting…" />;
    case 'downloading':
      return (
        <Placeholder icon="loading codicon-modifier-spin" title={`Downloading ${subject.model}…`}>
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
      return <Counted subject={subject} comparison={comparison} />;
  }
}

function Placeholder({
  icon,
  title,
  children,
}: {
  icon: string;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <main class="placeholder" role="status">
      <Icon name={icon} />
      <h1>{title}</h1>
      <p>{children}</p>
    </main>
  );
}

function Counted({ subject, comparison }: { subject: CountedSubject; comparison: ComparisonProps }): JSX.Element {
  const { name, version, overview, opened, errorLine } = subject;
  const { status, outline, size, dataset } = overview;
  const { summary, error, current, missing } = status;
  const select = ({ start, end }: Range, focus: boolean): void =>
    send({ type: 'reveal', range: { start, end }, version, focus });
  // The rows of a request that is half typed no longer say where their parts are.
  const reveal = (range: Range, focus = false): void => void (error ?? select(range, focus));

  const cause = error && (
    <>
      {errorLine && (
        <button class="link" onClick={() => select(error, true)}>
          Line {errorLine}:
        </button>
      )}{' '}
      {error.message}
    </>
  );
  const download = missing.length > 0 && <CommandLink name="downloadModel">Download {missing[0]!.label}</CommandLink>;
  if (!summary) {
    return (
      <Placeholder icon="error" title={`${name} is not counted`}>
        {cause} {download || (!errorLine && <CommandLink name="selectModel">Select a model</CommandLink>)}
      </Placeholder>
    );
  }

  return (
    <main class={error ? 'stale' : ''}>
      {error && (
        <div class="banner" role="status">
          <Notice icon="warning">
            <b>Out of date.</b> {cause}
          </Notice>
        </div>
      )}
      <SummaryHeader name={name} summary={summary}>
        {download && <Notice icon="info">{download}</Notice>}
      </SummaryHeader>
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
      {outline && outline.largest.length > 0 && (
        <Section title="Largest parts">
          <Shortlist lines={outline.largest} total={outline.total} reveal={reveal} />
        </Section>
      )}
      {outline && outline.lines.length > 0 && (
        <Section
          title={current ? `At the cursor: ${formatTokens(current)}` : size ? 'Sections' : 'Breakdown'}
          aside={<OrderSwitch order={opened.order} />}
        >
          <Tree outline={outline} opened={opened} reveal={reveal} />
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
      <Comparison {...comparison} currentId={summary.model.id} />
    </main>
  );
}
