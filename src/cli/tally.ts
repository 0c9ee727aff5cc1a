import {
  type CountResult,
  type FileCount,
  type FileCounter,
  type FileType,
  type Finding,
  holdsSeveral,
  Judge,
  partsOf,
  Sizes,
} from '../index';

export interface TallyOptions {
  type?: FileType;
  parts?: boolean;
  maxEach?: number;
}

/** All that `count` says of one file. */
export interface Tally extends FileCount, Pick<CountResult, 'statistics' | 'parts'> {
  /** The requests over `--max-each`. */
  over?: Finding[];
}

export async function tallyFile(counter: FileCounter, path: string, options: TallyOptions): Promise<Tally> {
  const { type, parts, maxEach } = options;
  const judge = maxEach === undefined ? undefined : new Judge([{ pattern: path, max: maxEach, per: 'request' }]);
  const sizes = new Sizes();
  const requests: NonNullable<Tally['parts']> = [];
  const tally: Tally = await counter.count(path, {
    type,
    onRequest(request) {
      const { label, line, counted } = request;
      judge?.see(counted.total, () => request);
      sizes.add({ label, line, tokens: counted.total });
      if (parts) requests.push({ kind: 'request', label, tokens: counted.total, line, parts: partsOf(counted.tree) });
    },
  });
  const { summary, document } = tally;
  if (!summary) return tally;
  if (holdsSeveral(summary)) tally.statistics = sizes.statistics();
  if (parts) tally.parts = holdsSeveral(summary) ? requests : partsOf(document?.treeAt(0), document?.text);
  tally.over = judge?.requestsOver();
  return tally;
}
