import { basisOf } from '../basis';
import type { Chooser } from '../count/chooser';
import { CountedRequest } from '../count/counted-request';
import { ProblemList } from '../count/problem-list';
import { countRecord, outcomeOf, type RecordCount } from '../count/records';
import type { Outcome } from '../count/report';
import { tokensWithin } from '../count/selection';
import { Totals } from '../count/totals';
import type { SourceRecord } from '../sources/source';
import { type ChunkedText, covers, overlaps, type Range } from '../text/chunked-text';
import type { Counter, RequestSize } from './counter';

/** The counts of a body's node, which last as long as no edit touches it. */
class Kept extends Map<string, CountedRequest> {
  constructor(readonly owner: RecordsCounter) {
    super();
  }
}

/** A document that its source reads whole, and that holds one request or several. */
export class RecordsCounter implements Counter {
  /** What the source has read since the last edit. */
  records: SourceRecord[] = [];
  /** From the last time that the document could be counted. */
  private counted: { record: SourceRecord; count: RecordCount }[] = [];

  constructor(
    private readonly text: ChunkedText,
    private readonly chooser: Chooser,
  ) {}

  edit(): void {
    // What an edit leaves alone is kept on the JSON nodes.
  }

  outcome(): Outcome {
    const counted = this.records.map((record) => ({ record, count: this.count(record) }));
    const outcomes = counted.map(({ count }) => outcomeOf(count));
    if (outcomes.some(({ summary }) => summary)) this.counted = counted;
    if (outcomes.length === 1) return outcomes[0]!;

    const totals = new Totals();
    const list = new ProblemList();
    for (const { summary, problems } of outcomes) {
      totals.add(summary);
      for (const problem of problems) list.add(problem);
    }
    return list.outcomeWith(totals.summary());
  }

  tokensOf(range: Range): number {
    const share = (counted: CountedRequest): number =>
      covers(range, counted.request.node) ? counted.total : tokensWithin(counted, range, this.text);
    return this.requestsIn(range).reduce((sum, counted) => sum + share(counted), 0);
  }

  requestsIn(range: Range): CountedRequest[] {
    return this.counted.flatMap(({ record, count }) =>
      count instanceof CountedRequest && (this.counted.length === 1 || overlaps(record.range, range)) ? [count] : [],
    );
  }

  sizes(): RequestSize[] {
    return this.counted.flatMap(({ record: { label, range }, count }, index) =>
      count instanceof CountedRequest
        ? [
            {
              label: label ?? `Request ${index + 1}`,
              tokens: count.total,
              basis: basisOf(count.caveats()),
              start: range.start,
              end: range.end,
            },
          ]
        : [],
    );
  }

  private count(record: SourceRecord): RecordCount {
    const { body } = record;
    if (!body || this.records.length === 1) {
      const previous = this.counted.length === 1 ? this.counted[0]!.count : undefined;
      return countRecord(record, this.chooser, previous instanceof CountedRequest ? previous.tokens : undefined);
    }
    // An edit to a wrapper can change how the body inside it is read.
    const holder = body.wrappers?.[0] ?? body.node;
    const kept =
      holder.memo instanceof Kept && holder.memo.owner === this ? holder.memo : (holder.memo = new Kept(this));
    const key = `${body.answer} ${body.inDataset}`;
    const count = kept.get(key) ?? countRecord(record, this.chooser);
    // A problem's offsets do not move with its node, so only a count is kept.
    if (count instanceof CountedRequest) kept.set(key, count);
    return count;
  }
}
