import type { LRUCache } from 'lru-cache';
import type { Chooser } from '../count/chooser';
import type { CountedRequest } from '../count/counted-request';
import type { Entry } from '../count/entry';
import { ProblemList } from '../count/problem-list';
import { countRecord, outcomeOf, type RecordCount } from '../count/records';
import type { Outcome, Report, Summary } from '../count/report';
import { Totals } from '../count/totals';
import { locate, type Location } from '../location';
import { errorAt, type Problem } from '../problem';
import { itemsOf } from '../sources/framing';
import type { Framing } from '../sources/source';
import { overlaps, type Range } from '../text/chunked-text';
import { formatCount } from '../text/words';
import type { CountStep, StretchCounter } from './counter';

const BATCH_LENGTH = 1 << 15;

/** A line of JSON Lines or an item of a JSON list. Its offsets count from its own start. */
export interface ListItem {
  text: string;
  /** How many lines or entries it is to a user. A record's `number` says which of them it is in. */
  numbered: number;
  records: (Outcome & Range & { number: number })[];
}

/** Consecutive items with their sum. Its offsets count from its own start, so an edit elsewhere leaves it valid. */
export interface Batch {
  length: number;
  items: ListItem[];
  /** How many lines or entries they are to a user. */
  numbered: number;
  totals: Totals;
  problems: Problem[];
}

/** Where an entry is: its item, its number as a line or entry, the item's offset, and which of the item's records it is. */
interface Place {
  item: ListItem;
  number: number;
  start: number;
  index: number;
}

export type RecentItems = LRUCache<number, { text: string; counts: RecordCount[] }>;

/** The entries of one batch. Given a range, only those that it touches. */
export type BatchEntries = (range?: Range) => Entry[];

/** One pass over JSON Lines or a list of requests, which adds up its batches in order. */
export class List implements StretchCounter {
  private readonly totals = new Totals();
  private readonly problems = new ProblemList();
  private numbered = 0;
  private lastItem = '';
  private offset: number;

  constructor(
    readonly file: string,
    readonly framing: Framing,
    private readonly chooser: Chooser,
    /** Keeps the counts of the items that were last looked at, by their offset. */
    private readonly recent?: RecentItems,
  ) {
    this.offset = framing.opening.length;
  }

  *read(text: string, start: number, isLast: boolean): Iterable<CountStep> {
    for (const part of batchesOf(text.slice(this.offset - start), this.framing))
      yield () => this.add(this.count(part))();
    if (isLast) this.finish();
  }

  /** `known` has items that need not be counted again, by their text. */
  count(text: string, known?: Map<string, ListItem>): Batch {
    const batch: Batch = { length: 0, items: [], numbered: 0, totals: new Totals(), problems: [] };
    for (const own of itemsOf(text, this.framing)) {
      const { records, numbered } = known?.get(own) ?? this.itemOf(own);
      for (const { summary, problems } of records) {
        batch.totals.add(summary);
        for (const problem of problems)
          batch.problems.push({ ...problem, start: problem.start + batch.length, end: problem.end + batch.length });
      }
      batch.items.push({ text: own, numbered, records });
      batch.length += own.length;
      batch.numbered += numbered;
    }
    return batch;
  }

  add(batch: Batch): BatchEntries {
    const before = { offset: this.offset, numbered: this.numbered, entries: this.totals.counted };
    this.totals.merge(batch.totals);
    for (const problem of batch.problems) this.problems.add(problem, this.offset);
    this.numbered += batch.numbered;
    this.lastItem = batch.items.at(-1)?.text ?? this.lastItem;
    this.offset += batch.length;
    return (range) => this.entriesOf(batch, before, range);
  }

  /** To be called after the last batch. */
  finish(): void {
    const fault = this.framing.faultOfLast?.(this.lastItem);
    if (!fault) return;
    this.totals.add(undefined);
    this.problems.add(errorAt({ start: this.offset - 1, end: this.offset }, 'bad-json', fault));
  }

  outcome(): Outcome {
    return this.problems.outcomeWith(this.totals.summary('dataset'));
  }

  /** Counts an item again, at its place in the file. */
  countsOf(text: string, start: number): RecordCount[] {
    const known = this.recent?.get(start);
    if (known?.text === text) return known.counts;
    const counts = this.framing.read(text, start).map((record) => countRecord(record, this.file, this.chooser));
    this.recent?.set(start, { text, counts });
    return counts;
  }

  /** A line has one number. A list's item has one for each entry: none at a stray comma, several at a missing one. */
  private itemOf(text: string): ListItem {
    const isLine = this.framing.noun === 'Line';
    let numbered = Number(isLine);
    const records = this.framing.read(text, 0).map((record, index, all) => {
      const { start, end } = record.range;
      if (!isLine && start !== all[index - 1]?.range.start) numbered++;
      const { summary, problems } = outcomeOf(countRecord(record, this.file, this.chooser));
      return { summary, problems, start, end, number: numbered };
    });
    return { text, numbered, records };
  }

  private entriesOf(batch: Batch, before: Record<'offset' | 'numbered' | 'entries', number>, range?: Range): Entry[] {
    let { offset: start, numbered, entries: id } = before;
    const entries: Entry[] = [];
    if (range && !overlaps(range, { start, end: start + batch.length })) return entries;
    for (const item of batch.items) {
      item.records.forEach(({ summary, number }, index) => {
        if (!summary) return;
        const place = { item, number: numbered + number, start, index };
        id++;
        if (!range || touches(range, place)) entries.push(new ListEntry(id, summary, this, place));
      });
      start += item.text.length;
      numbered += item.numbered;
    }
    return entries;
  }
}

/** An item's only record is at every place in it, but for the offset after its line end or comma. */
function touches(range: Range, { item: { text, records }, start, index }: Place): boolean {
  const own =
    records.length > 1 ? records[index]! : { start: 0, end: text.length - Number(/[\n,]/.test(text.at(-1)!)) };
  return overlaps(range, { start: start + own.start, end: start + own.end });
}

/** Of a long list's entries only a few are ever shown, so all but the summary is worked out on demand. */
class ListEntry implements Entry {
  constructor(
    readonly id: number,
    readonly summary: Summary,
    private readonly list: List,
    private readonly place: Place,
  ) {}

  get label(): string {
    return `${this.list.framing.noun} ${formatCount(this.place.number)}`;
  }

  get location(): Location {
    const { item, start, index } = this.place;
    return locate(this.list.file, item.records[index]!, start);
  }

  report(): Report {
    return this.request().report();
  }

  request(): CountedRequest {
    const { item, start, index } = this.place;
    return this.list.countsOf(item.text, start)[index] as CountedRequest;
  }
}

/** Cuts a text between items. The last batch keeps half a length, so that typing at the end does not leave crumbs. */
export function batchesOf(text: string, framing: Framing): string[] {
  const batches: string[] = [];
  const lastCut = text.length - BATCH_LENGTH / 2;
  let start = 0;
  for (let end = framing.endOf(text, 0); end >= 0 && end < lastCut; end = framing.endOf(text, end))
    if (end - start >= BATCH_LENGTH) batches.push(text.slice(start, (start = end)));
  return [...batches, text.slice(start)];
}
