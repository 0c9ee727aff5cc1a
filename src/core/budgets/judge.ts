import type { Entry } from '../count/entry';
import { MAX_PROBLEMS } from '../count/problem-list';
import { type Count, holdsSeveral, type Summary } from '../count/report';
import type { Document } from '../document/document';
import type { LineOf } from '../location';
import { formatCount, plural } from '../text/words';
import type { Budget } from './budget';
import { describeCounting, describeHeaviest, describeModel, type Finding, isDoubtful, overBudget } from './finding';
import { type HeaviestPart, heaviestPartOf } from './heaviest-part';

/** The editor shows no more than `MAX_PROBLEMS` in a file, and other findings need room too. */
const MAX_LISTED = MAX_PROBLEMS / 2;

/** How one file stands against its budgets. */
export interface Verdict {
  /** Absent if the file could not be counted. */
  count?: Count;
  /** The label of the model that counted it. Absent too if the provider reported the count. */
  model?: string;
  /** The tokens of its largest request, if it has any. */
  largest?: number;
  findings: Finding[];
}

/** Judges one file: first each of its entries as it passes, then the whole. */
export class Judge {
  private readonly ofFile: Budget | undefined;
  private readonly ofRequest: Budget | undefined;
  /** The largest of the requests that are over, and how many are over in all. */
  private readonly worst: Finding[] = [];
  private excesses = 0;
  /** A request of no more tokens is not among the worst. */
  private floor = 0;
  private largest: HeaviestPart | undefined;

  /** Of several budgets of a kind the first holds. */
  constructor(budgets: Budget[]) {
    this.ofFile = budgets.find(({ per }) => per === 'file');
    this.ofRequest = budgets.find(({ per }) => per === 'request');
  }

  add(entry: Entry, lineOf: LineOf): void {
    const { summary, location, isElsewhere } = entry;
    const { tokens } = summary;
    if (tokens > (this.largest?.tokens ?? -1))
      this.largest = { label: 'the request', tokens, line: isElsewhere ? undefined : lineOf(location) };
    if (!this.ofRequest || tokens <= this.ofRequest.max) return;
    this.excesses++;
    if (tokens <= this.floor) return;
    const finding = over(lineOf(location), this.ofRequest, summary, heaviestPartOf(entry.report().tree));
    this.worst.push(isElsewhere ? atStart(finding, location.file) : finding);
    if (this.worst.length === 2 * MAX_LISTED) this.trim();
  }

  /** `error` is why the file has no count, or why the first request that is left out has none. */
  verdict(
    summary: Summary | undefined,
    error: { file?: string; line?: number; message: string } | undefined,
    document?: Document,
  ): Verdict {
    const notCounted = (what: string): Finding => {
      const { file, line = 1, message } = error!;
      const finding: Finding = { code: 'not-counted', line, message: `${what} ${message}` };
      return file ? atStart(finding, file) : finding;
    };
    if (!summary) return { findings: [notCounted('Its budget cannot be checked.')] };

    const { ofFile, ofRequest } = this;
    const { tokens, basis, model, caveats, leftOut = 1 } = summary;
    const findings: Finding[] = [];
    if (ofFile && tokens > ofFile.max) {
      const tree = holdsSeveral(summary) ? undefined : document?.treeAt(0);
      findings.push(over(1, ofFile, summary, tree ? heaviestPartOf(tree, document!.lineOf) : this.largest));
    }
    findings.push(...this.findingsOfRequests());
    const doubt = ofRequest && caveats.find(({ code }) => code === 'not-understood');
    if (doubt)
      findings.push({ code: 'not-counted', line: 1, message: `Its requests cannot be checked. ${doubt.message}` });
    if (error) findings.push(notCounted(`${plural(leftOut, 'request')} cannot be checked, this one first.`));
    if (findings.length === 0 && isDoubtful(summary))
      findings.push({ code: 'not-exact', line: 1, message: describeCounting(summary) });
    const label = basis === 'reported' ? undefined : model.label;
    return { count: { tokens, basis }, model: label, largest: this.largest?.tokens, findings };
  }

  private findingsOfRequests(): Finding[] {
    this.trim();
    const { worst, excesses } = this;
    const listed = worst.toSorted((a, b) => a.line - b.line);
    const unlisted = excesses - listed.length;
    if (unlisted === 0) return listed;
    const { line, use } = worst[0]!;
    const message =
      `${plural(excesses, 'request')} are over ${plural(use!.max, 'token')}, this one most. ` +
      `The ${formatCount(listed.length)} largest are listed.`;
    return [...listed, { code: 'over-budget', line, message, unlisted }];
  }

  private trim(): void {
    const { worst } = this;
    worst.sort((a, b) => b.use!.tokens - a.use!.tokens).splice(MAX_LISTED);
    this.floor = worst[MAX_LISTED - 1]?.use!.tokens ?? 0;
  }
}

/** A budget holds for the judged file, so a finding in another stands at the start of that, and names its place. */
function atStart(finding: Finding, file: string): Finding {
  return { ...finding, line: 1, message: `${finding.message} It is at ${file}:${finding.line}.` };
}

function over(line: number, budget: Budget, summary: Summary, part: HeaviestPart | undefined): Finding {
  const use = { ...budget, tokens: summary.tokens, basis: summary.basis };
  // `count` lists a file's caveats itself, and reads no settings that could be the remedy.
  const counting = budget.pattern === undefined ? describeModel(summary) : describeCounting(summary);
  return overBudget(line, use, describeHeaviest(part), counting);
}
