import type { JSX } from 'preact';
import type { Summary } from '../core/count/report';
import type { Line } from '../core/views/outline';
import type { Statistics } from '../core/views/statistics';
import { formatCount, plural } from '../core/views/wording';
import { Figures, Section } from './parts';
import { type Reveal, Shortlist } from './rows';

export function Dataset({
  summary,
  statistics,
  reveal,
}: {
  summary: Summary;
  statistics: Statistics;
  reveal: Reveal;
}): JSX.Element {
  const { median, percentile95, maximum, histogram, heaviest } = statistics;
  const { width, counts } = histogram;
  const tallest = Math.max(...counts);
  const lines = heaviest.map((entry): Line => ({
    id: entry.label,
    kind: 'request',
    label: entry.label,
    tokens: entry.tokens,
    range: entry,
    preview: '',
    children: 0,
  }));
  const figures = {
    Requests: summary.requests!,
    Median: Math.round(median),
    '95th percentile': percentile95,
    Maximum: maximum,
  };
  return (
    <>
      <Section title="Tokens per request">
        <Figures figures={Object.entries(figures).map(([label, value]) => [label, formatCount(value)])} />
        <div class="histogram" role="list" aria-label="Requests by size">
          {counts.map((count, bin) => {
            const label = `${formatCount(bin * width)} to ${plural((bin + 1) * width - 1, 'token')}: ${plural(count, 'request')}`;
            return (
              <span key={bin} role="listitem" title={label} aria-label={label}>
                {count > 0 && <span style={{ height: `${(count / tallest) * 100}%` }} />}
              </span>
            );
          })}
        </div>
        <p class="axis" aria-hidden="true">
          <span>0</span>
          <span>{plural(counts.length * width, 'token')}</span>
        </p>
      </Section>
      <Section title="Heaviest requests">
        <Shortlist lines={lines} total={summary.tokens} reveal={reveal} />
      </Section>
    </>
  );
}
