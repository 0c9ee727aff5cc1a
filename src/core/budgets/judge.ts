import type { CountedRequest } from '../count/counted-request';
import { MAX_PROBLEMS } from '../count/problem-list';
import type { Summary } from '../count/report';
import type { Document } from '../document/document';
import { formatCount, plural } from '../text/words';
import { holdsSeveral } from '../views/result';
import type { Budget } from './budget';
import { describeCounting, describeHeaviest, type Finding, isDoubtful, overBudget } from './finding';
import { type HeaviestPart, heaviestPartOf } from './heaviest-part';

/** The editor shows no more than `MAX_PROBLEMS` in a file, and other findings need room too. */
const MAX_LISTED = MAX_PROBLEMS / 2;

export type Count = Pick<Summary, 'tokens' | 'basis'>;

/** How one file stands against its budgets. */
export interface Verdict {
  /** Absent if the file could not be counted. */
  count?: Count;
  /** The tokens of its largest request, if it has any. */
  largest?: number;
  findings: Finding[];
}

/** Gives a request and its line. That takes work, which few of a file's requests are worth. */
type FindRequest = () => { line: number; counted: CountedRequest };

export interface JudgedFile {
  summary?: Summary;
  /** Why it has no count, or why the first request that is left out has none. */
  error?: { line?: number; message: string };
  document?: Document;
}

/** Judges one file: first each of its requests as it is counted, then the whole. */
export class Judge {
  private readonly ofFile: Budget | undefined;
  private readonly ofRequest: Budget | undefined;
  private readonly listed: Finding[] = [];
  private unlisted = 0;
  private largest: { tokens: number; find: FindRequest } | undefined;

  /** Of several budgets of a kind the first holds. */
  constructor(budgets: Budget[]) {
    this.ofFile = budgets.find(({ per }) => per === 'file');
    this.ofRequest = budgets.find(({ per }) => per === 'request');
  }

  see(tokens: number, find: FindRequest): void {
    if (tokens > (this.largest?.tokens ?? -1)) this.largest = { tokens, find };
    if (!this.ofRequest || tokens <= this.ofRequest.max) return;
    if (this.listed.length === MAX_LISTED) return void this.unlisted++;
    const { line, counted } = find();
    const { summary, tree } = counted.report();
    this.listed.push(over(line, this.ofRequest, summary, heaviestPartOf(tree)));
  }

  /** The requests so far that are over their budget. */
  requestsOver(): Finding[] {
    if (this.unlisted === 0) return this.listed;
    const message = `Of the requests that follow, ${formatCount(this.unlisted)} more are over ${formatCount(this.ofRequest!.max)} tokens.`;
    return [...this.listed, { code: 'over-budget', line: this.listed.at(-1)!.line, message }];
  }

  verdict({ summary, error, document }: JudgedFile): Verdict {
    const notCounted = (what: string): Finding => {
      return { code: 'not-counted', line: error!.line ?? 1, message: `${what} ${error!.message}` };
    };
    if (!summary) return { findings: [notCounted('Its budget cannot be checked.')] };

    const { tokens, basis, leftOut = 0 } = summary;
    const findings: Finding[] = [];
    if (this.ofFile && tokens > this.ofFile.max)
      findings.push(over(1, this.ofFile, summary, holdsSeveral(summary) ? this.heaviest() : heaviestIn(document)));
    findings.push(...this.requestsOver());
    if (error) findings.push(notCounted(`${plural(leftOut, 'request')} cannot be checked, this one first.`));
    if (findings.length === 0 && isDoubtful(summary))
      findings.push({ code: 'not-exact', line: 1, message: describeCounting(summary) });
    return { count: { tokens, basis }, largest: this.largest?.tokens, findings };
  }

  private heaviest(): HeaviestPart | undefined {
    return this.largest && { label: 'the request', tokens: this.largest.tokens, line: this.largest.find().line };
  }
}

/** The verdict on a text as it stands in an editor, which marks its mistakes anyway. Nothing while it has no count. */
export function judgeDocument(document: Document, budgets: Budget[]): Verdict | undefined {
  const { summary, error } = document.status();
  if (error) return undefined;
  const judge = new Judge(budgets);
  const counter = document.counter!;
  for (const size of counter.sizes()) {
    judge.see(size.tokens, () => ({
      line: document.text.positionAt(size.start).line + 1,
      counted: counter.requestsIn(size).find(({ total }) => total === size.tokens)!,
    }));
  }
  return judge.verdict({ summary, document });
}

function heaviestIn(document: Document | undefined): HeaviestPart | undefined {
  const tree = document?.treeAt(0);
  return tree && heaviestPartOf(tree, (offset) => document!.text.positionAt(offset).line + 1);
}

function over(line: number, budget: Budget, summary: Summary, part: HeaviestPart | undefined): Finding {
  const use = { ...budget, tokens: summary.tokens, basis: summary.basis };
  return overBudget(line, use, describeHeaviest(part), describeCounting(summary));
}
