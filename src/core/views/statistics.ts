import { heaviest } from '../count/rows';
import type { RequestSize } from '../document/counter';

export interface Statistics {
  median: number;
  percentile95: number;
  maximum: number;
  /** Bins of one width, from 0 up. */
  histogram: { width: number; counts: number[] };
  heaviest: RequestSize[];
}

const MAX_BINS = 24;
export const HEAVIEST = 10;

/** `sizes` ascend. The percentile is by nearest rank. */
export function spreadOf(sizes: Uint32Array): Pick<Statistics, 'median' | 'percentile95' | 'maximum'> {
  return {
    median: ((sizes[(sizes.length - 1) >> 1] ?? 0) + (sizes[sizes.length >> 1] ?? 0)) / 2,
    percentile95: sizes[Math.ceil(sizes.length * 0.95) - 1] ?? 0,
    maximum: sizes.at(-1) ?? 0,
  };
}

/** How the sizes of a dataset's requests are spread. */
export function statisticsOf(entries: RequestSize[]): Statistics {
  const sizes = new Uint32Array(entries.length).map((_, index) => entries[index]!.tokens).sort();
  const spread = spreadOf(sizes);
  const { maximum } = spread;
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(maximum / MAX_BINS, 1)));
  const width = magnitude * [1, 2, 5, 10, 20].find((factor) => factor * magnitude * MAX_BINS > maximum)!;
  const counts = new Array<number>(Math.floor(maximum / width) + 1).fill(0);
  for (const size of sizes) counts[Math.floor(size / width)]!++;
  return {
    ...spread,
    histogram: { width, counts },
    heaviest: heaviest(entries, HEAVIEST).map((index) => {
      const { label, tokens, basis, start, end } = entries[index]!;
      return { label, tokens, basis, start, end };
    }),
  };
}
