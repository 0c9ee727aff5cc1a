import { asLeftOut, countBody, type Counted, notARequest, outcomeOf, reportsOf } from '../count/records';
import type { Chooser } from '../count/chooser';
import { errorAt, failure, type Outcome, type Problem, type Range } from '../count/report';
import type { RequestReport } from '../count/counted-request';
import { tokensWithin } from '../count/selection';
import { Totals } from '../count/totals';
import type { JsonNode } from '../json/node';
import { parseJson } from '../json/parse';
import { addEdit, type Change, reparse } from '../json/reparse';
import { type Body, findBodies } from '../request/bodies';
import { readHttpFile } from '../sources/http/calls';
import type { ChunkedText, Edit } from '../text/chunked-text';
import { type Counter, covers, type Entry, overlaps } from './counter';

/** A document that is read whole, and holds one request or several. */
abstract class WholeCounter implements Counter {
  /** From the last time that the document could be counted. */
  protected counted: Counted[] = [];

  constructor(
    protected readonly text: ChunkedText,
    protected readonly chooser: Chooser,
  ) {}

  abstract edit(edit: Edit): void;

  protected abstract count(): Counted[] | Problem;

  outcome(): Outcome {
    const counted = this.count();
    if (!Array.isArray(counted)) return failure(counted);
    const outcomes = counted.map(outcomeOf);
    if (outcomes.some(({ summary }) => summary)) this.counted = counted;
    if (outcomes.length === 1) return outcomes[0]!;

    const totals = new Totals();
    for (const { summary } of outcomes) totals.add(summary);
    const summary = totals.summary();
    const problems = outcomes.flatMap((outcome) => outcome.problems);
    return summary ? { summary, problems: problems.map(asLeftOut) } : { error: problems[0], problems };
  }

  tokensOf(range: Range): number {
    const share = (report: RequestReport): number =>
      covers(range, report.request.node) ? report.total : tokensWithin(report, range, this.text);
    return this.reportsIn(range).reduce((sum, report) => sum + share(report), 0);
  }

  reportsIn(range: Range): RequestReport[] {
    return reportsOf(
      this.counted.length === 1 ? this.counted : this.counted.filter((counted) => overlaps(counted.range, range)),
    );
  }

  entries(): Entry[] {
    return this.counted.flatMap((counted, index) =>
      reportsOf([counted]).map(({ total }) => ({
        label: `Request ${index + 1}`,
        tokens: total,
        start: counted.range.start,
        end: counted.range.end,
      })),
    );
  }
}

export class JsonCounter extends WholeCounter {
  private change: Change | undefined;

  constructor(
    text: ChunkedText,
    chooser: Chooser,
    private readonly isJsonLines: boolean,
    /** The text as already parsed, if it has been. */
    private roots?: JsonNode[],
  ) {
    super(text, chooser);
  }

  edit({ start, end, text }: Edit): void {
    this.change = addEdit(this.change, start, end, text.length);
  }

  protected count(): Counted[] | Problem {
    const { text, change } = this;
    if (!this.roots || (change && !reparse(this.roots, change, (start, end) => text.slice(start, end)))) {
      const { roots, error } = parseJson(text.slice());
      if (error) return errorAt(error, error.message);
      if (roots.length === 0) return errorAt({ start: 0, end: 0 }, 'The request is empty.');
      this.roots = roots;
    }
    this.change = undefined;

    const inDataset = this.isJsonLines || this.roots.length > 1;
    const previous = this.counted.length === 1 ? reportsOf(this.counted)[0]?.tokens : undefined;
    const found = this.roots.map((root) => findBodies(root));
    const isSingle = found.length === 1 && found[0]!.length === 1;
    const count = (body: Body): Counted => {
      if (isSingle) return countBody(body, this.chooser, inDataset, previous);
      const memo = body.node.memo as { form: Body['form']; counted: Counted } | undefined;
      if (memo?.form === body.form) return memo.counted;
      const counted = countBody(body, this.chooser, inDataset);
      // A problem's offsets do not move with its node, so only a report is kept.
      if (!Array.isArray(counted.result)) body.node.memo = { form: body.form, counted };
      return counted;
    };
    return found.flatMap((bodies, index) =>
      bodies.length > 0 ? bodies.map(count) : [notARequest(this.roots![index]!)],
    );
  }
}

/** Such files are small, and a variable can change every body, so each edit reads the file again. */
export class HttpCounter extends WholeCounter {
  edit(): void {
    // Nothing is kept between counts.
  }

  protected count(): Counted[] | Problem {
    const counted = readHttpFile(this.text.slice()).flatMap((call): Counted[] => {
      if (call.error) return [{ range: call, result: [errorAt(call.error, call.error.message)] }];
      return call.bodies.map((body) => {
        const counted = countBody(body, this.chooser, false);
        for (const report of reportsOf([counted])) {
          for (const name of call.unknownVariables)
            report.moreCaveats.push({
              code: 'unset-variable',
              message: `The file gives no value to {{${name}}}, so it was counted as written.`,
            });
        }
        return call.bodies.length === 1 ? { ...counted, range: call } : counted;
      });
    });
    return counted.length > 0
      ? counted
      : errorAt({ start: 0, end: 0 }, 'No call in this file has a request as its body.');
  }
}
