import { formatCount, formatTokens, resultOf } from '../index';
import { complain, describeRemark, FAILED, OVER_BUDGET } from './output';
import type { Tally } from './tally';

export interface ReportOptions {
  json?: boolean;
  max?: number;
  maxEach?: number;
}

interface Context {
  inFolder?: boolean;
  /** The name that the model was asked for by, if there are several. */
  model?: string;
}

/** Prints each file's line of JSON and what is wrong with it, and keeps the exit status. */
export class Reporter {
  status = 0;
  /** A write for each file of a folder would take a sixth of the time. */
  private unwritten = '';
  private readonly hinted = new Set<string>();

  constructor(private readonly options: ReportOptions) {}

  report(file: string, tally: Tally, { inFolder, model }: Context): void {
    const { json, max, maxEach } = this.options;
    const { summary, error, remarks, over = [] } = tally;
    const tell = (message: string, line?: number): void => {
      this.flush();
      complain(`${file}${line ? `:${line}` : ''}: ${message}${model ? ` (${model})` : ''}`);
    };

    if (json) {
      const result = summary ? resultOf(summary, remarks, tally) : { model, error: describeRemark(file, error!) };
      this.unwritten += `${JSON.stringify({ file, ...result })}\n`;
      if (!inFolder) this.flush();
    } else {
      for (const remark of remarks.length > 0 ? remarks : error ? [error] : [])
        complain(describeRemark(file, remark) + (model ? ` (${model})` : ''));
    }
    const addable = summary?.model.addable;
    if (addable && !json && !this.hinted.has(addable)) {
      this.hinted.add(addable);
      tell(`to count with the model that it names, pass --model ${addable}`);
    }
    if (error || summary?.leftOut) this.status = FAILED;
    if (!summary || (max === undefined && maxEach === undefined)) return;

    // The table of one file has already said so.
    if (json || inFolder) for (const { message } of summary.caveats) tell(`not exact: ${message}`);
    if (maxEach !== undefined && summary.kind === 'text' && !summary.breakdown && !inFolder)
      tell('warning: it holds no request, so --max-each does not apply.');
    const excess = summary.tokens - (max ?? Infinity);
    if (excess > 0)
      tell(`${formatTokens(summary)} is ${formatCount(excess)} over the maximum of ${formatCount(max!)}.`);
    for (const { line, message } of over) tell(message, line);
    if (excess > 0 || over.length > 0) this.status ||= OVER_BUDGET;
  }

  flush(): void {
    if (this.unwritten) process.stdout.write(this.unwritten);
    this.unwritten = '';
  }
}
