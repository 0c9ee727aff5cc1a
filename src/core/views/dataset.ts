import { LEFT_OUT } from '../count/problem-list';
import type { Row, Status } from '../count/report';
import type { Document } from '../document/document';
import type { Range } from '../text/chunked-text';
import { formatCount, preview } from '../text/words';
import { type Statistics, statisticsOf } from './statistics';

/** A request of a dataset, as a row that links to it. */
export interface ListedRequest extends Range {
  label: string;
  /** The start of what is asked in it, or why it is left out. */
  preview: string;
  tokens: number;
}

/** What the panel shows of a file of many requests. */
export interface DatasetView extends Omit<Statistics, 'heaviest'> {
  heaviest: ListedRequest[];
  /** The first of those that could not be counted. */
  leftOut: ListedRequest[];
}

const LISTED = 100;
const PREVIEW_LENGTH = 140;

/** A status lasts until the next edit, so moving the cursor works nothing out again. */
const views = new WeakMap<Status, DatasetView>();

export function datasetOf(document: Document): DatasetView | undefined {
  const status = document.status();
  if (status.summary?.kind !== 'dataset' || status.error) return undefined;
  if (!views.has(status)) {
    const statistics = statisticsOf(document.counter!.sizes());
    const heaviest = statistics.heaviest.map(({ label, tokens, start, end }) => ({
      label,
      tokens,
      start,
      end,
      preview: askedIn(document.treeAt(start)),
    }));
    const errors = status.problems.filter(({ severity }) => severity === 'error').slice(0, LISTED);
    const leftOut = errors.map(({ start, end, message }) => ({
      label: `Line ${formatCount(document.text.positionAt(start).line + 1)}`,
      preview: preview(message.replace(LEFT_OUT, ''), PREVIEW_LENGTH),
      tokens: 0,
      start,
      end,
    }));
    views.set(status, { ...statistics, heaviest, leftOut });
  }
  return views.get(status);
}

/** Examples often share their system text, so the first message after it tells them apart. */
function askedIn(tree: Row | undefined): string {
  const [system, messages] = tree?.children ?? [];
  const row = [...(messages?.children ?? []), ...(system?.children ?? [])].find(({ text }) => text);
  return preview(row?.text ?? '', PREVIEW_LENGTH);
}
