import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  type CountedFiles,
  countListed,
  describeSkipped,
  type FileCounter,
  fileTypeOf,
  folderCountOf,
  formatCount,
  listEachOnce,
  type Listing,
  plural,
  statusOf,
} from '../index';
import { counterFor, openModels } from './counting';
import { complain, say, showProgress } from './output';
import { Reporter, type ReportOptions } from './reporter';
import { SecondThread } from './second-thread';
import { compareFile, compareFolder, describeFile, describeFolder } from './tables';
import { type Tally, tallyFile, type TallyOptions } from './tally';

export interface CountOptions extends ReportOptions {
  model?: string[];
  text?: boolean;
  parts?: boolean;
}

/** One of the models that were asked for or, with no name, each file's own. */
interface Column {
  name: string | undefined;
  counter: FileCounter;
}

/** Counts every path with every model, whatever happens to the others, and returns the exit status. */
export async function count(paths: string[], options: CountOptions): Promise<number> {
  const models = openModels();
  const columns = (options.model ?? [undefined]).map((name) => ({ name, counter: counterFor(models, name) }));
  const compares = columns.length > 1;
  const reporter = new Reporter(options);
  const wanted: TallyOptions = {
    type: options.text ? 'text' : undefined,
    parts: options.parts,
    maxEach: options.maxEach,
  };

  async function reportFile(path: string): Promise<void> {
    const tallies: [string, Tally][] = [];
    await rereadable(path, compares, async (source) => {
      for (const { name = '', counter } of columns)
        tallies.push([name, await tallyFile(counter, source, { ...wanted, type: wanted.type ?? fileTypeOf(path) })]);
    });
    if (!options.json) say(compares ? compareFile(path, tallies) : describeFile(path, tallies[0]![1]));
    for (const [name, tally] of tallies) reporter.report(path, tally, { model: compares ? name : undefined });
  }

  async function countFolder(listing: Listing, { name, counter }: Column): Promise<CountedFiles> {
    const files = listing.files.filter(({ error }) => !error).map(({ path }) => path);
    const second = SecondThread.isWorthIt(files.length)
      ? new SecondThread({ paths: files, model: name, options: wanted }, models.ensure)
      : undefined;
    try {
      return await countListed(listing, {
        count: async (path) => (await second?.next()) ?? tallyFile(counter, path, wanted),
        onFile: (path, tally) => reporter.report(path, tally, { inFolder: true, model: compares ? name : undefined }),
        onProgress(done, total) {
          reporter.flush();
          showProgress(`${formatCount(done)} of ${plural(total, 'file')}`);
        },
      });
    } finally {
      second?.stop();
      showProgress('');
      reporter.flush();
    }
  }

  async function reportFolder(listing: Listing): Promise<void> {
    const { path } = listing;
    const counts: CountedFiles[] = [];
    for (const column of columns) counts.push(await countFolder(listing, column));
    if (options.json) return describeSkipped(counts[0]!.skipped).forEach((note) => complain(`${path}: ${note}.`));
    const folders = counts.map((counted) => folderCountOf(path, counted));
    say(compares ? compareFolder(options.model!, folders) : describeFolder(folders[0]!));
  }

  for (const listing of listEachOnce(paths)) {
    const { path, isFolder, files, skipped } = listing;
    if (files.length === 0 && skipped.some(({ reason }) => reason === 'repeat'))
      complain(`${path}: counted once, as part of another path.`);
    else await (isFolder ? reportFolder(listing) : reportFile(path));
  }
  return reporter.status;
}

/** A pipe can be read only once, so for several models it is kept in a private folder meanwhile. */
async function rereadable(path: string, isNeeded: boolean, work: (source: string) => Promise<void>): Promise<void> {
  if (!isNeeded || (path !== '-' && statusOf(path)?.isFile() !== false)) return work(path);
  const folder = mkdtempSync(join(tmpdir(), 'promptscale-'));
  try {
    const copy = join(folder, 'input');
    await pipeline(path === '-' ? process.stdin : createReadStream(path), createWriteStream(copy));
    await work(copy);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
