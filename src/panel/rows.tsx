import type { JSX } from 'preact';
import type { Range } from '../core/text/chunked-text';
import type { Line } from '../core/views/outline';
import { formatCount, formatShare, plural, titleOf } from '../core/views/wording';
import { Icon, Meter } from './parts';

export type Reveal = (range: Range, focus?: boolean) => void;

const KIND_ICONS: Partial<Record<Line['kind'], string>> = {
  text: 'symbol-text',
  reasoning: 'lightbulb',
  call: 'arrow-right',
  result: 'output',
  tool: 'tools',
  server: 'server',
  image: 'file-media',
  other: 'circle-slash',
  wrappers: 'json',
  section: 'symbol-numeric',
  request: 'list-flat',
};
const ROLE_ICONS: Record<string, string> = { user: 'account', assistant: 'sparkle' };

export function describeLine(line: Line, total: number | undefined): string {
  const figures = total === undefined ? [] : [plural(line.tokens, 'token'), formatShare(line.tokens, total)];
  return [titleOf(line), ...figures, line.note ?? line.preview].filter(Boolean).join(', ');
}

/** A row's cells. Without a total, it has no figures. */
export function Cells({ line, total }: { line: Line; total: number | undefined }): JSX.Element {
  const icon = line.kind === 'message' ? (ROLE_ICONS[line.label] ?? 'settings-gear') : KIND_ICONS[line.kind];
  return (
    <>
      {icon ? <Icon name={icon} /> : <span class="swatch" />}
      <span class="name" title={describeLine(line, total)}>
        <span class="label">{titleOf(line)}</span>
        <span class={line.note ? 'preview note' : 'preview'}>{line.note ?? line.preview}</span>
      </span>
      {total !== undefined && (
        <>
          <span class="tokens">{formatCount(line.tokens)}</span>
          <Meter part={line.tokens} whole={total} />
          <span class="share">{formatShare(line.tokens, total)}</span>
        </>
      )}
    </>
  );
}

/** A few rows that are each a link to their source. */
export function Shortlist({ lines, total, reveal }: { lines: Line[]; total?: number; reveal: Reveal }): JSX.Element {
  return (
    <div class={total === undefined ? 'shortlist wraps' : 'shortlist'}>
      {lines.map((line, index) => (
        <button
          key={index}
          class={`row ${line.group ?? ''}`}
          aria-label={describeLine(line, total)}
          onClick={({ detail }) => reveal(line.range!, detail > 1)}
        >
          <Cells line={line} total={total} />
        </button>
      ))}
    </div>
  );
}
