import { resultOf } from '../core/views/result';
import { formatCount, formatTokens, plural } from '../core/views/wording';
import type { FileCount } from '../node/files/count-file';
import { countListed, describeSkipped, folderCountOf } from '../node/files/count-folder';
import { listEachOnce, type Listing } from '../node/files/list-files';
import { FileCounter } from './counting';
import { complain, describeRemark, FAILED, OVER_BUDGET, say, showProgress } from './output';
import { describeFile, describeFolder } from './tables';

export interface CountOptions {
  model?: string;
  json?: boolean;
  text?: boolean;
  max?: number;
}

/** Counts every path, whatever happens to the others, and returns the exit status. */
export async function count(paths: string[], options: CountOptions): Promise<number> {
  const counter = new FileCounter(options.model);
  let status = 0;

  function report(file: string, counted: FileCount, inFolder: boolean): void {
    const { summary, error, remarks } = counted;
    if (options.json) process.stdout.write(`${JSON.stringify(toJson(file, counted))}\n`);
    else if (summary && !inFolder) say(describeFile(file, summary, counted.document?.treeAt(0)));

    const said = remarks.length > 0 ? remarks : error ? [error] : [];
    if (!options.json) for (const remark of said) complain(describeRemark(file, remark));
    if (error || summary?.leftOut) status = FAILED;

    if (options.max === undefined || !summary) return;
    if (options.json || inFolder) for (const { message } of summary.caveats) complain(`${file}: not exact: ${message}`);
    if (summary.tokens > options.max) {
      complain(
        `${file}: ${formatTokens(summary)} is ${formatCount(summary.tokens - options.max)} over the maximum of ${formatCount(options.max)}.`,
      );
      status ||= OVER_BUDGET;
    }
  }

  async function reportFolder(listing: Listing): Promise<void> {
    const counted = await countListed(listing, {
      count: (path) => counter.count(path, options.text),
      onFile: (path, file) => report(path, file, true),
      onProgress: (done, total) => showProgress(`${formatCount(done)} of ${plural(total, 'file')}`),
    });
    showProgress('');
    if (!options.json) say(describeFolder(folderCountOf(listing.path, counted)));
    else for (const skipped of describeSkipped(counted.skipped)) complain(`${listing.path}: ${skipped}.`);
  }

  for (const listing of listEachOnce(paths)) {
    const { path, files, skipped } = listing;
    if (files.length === 0 && skipped.some(({ reason }) => reason === 'repeat'))
      complain(`${path}: counted once, as part of another path.`);
    else if (listing.isFolder) await reportFolder(listing);
    else report(path, await counter.count(path, options.text), false);
  }
  return status;
}

function toJson(file: string, { summary, error, remarks }: FileCount): object {
  return summary ? { file, ...resultOf(summary, remarks) } : { file, error: describeRemark(file, error!) };
}
