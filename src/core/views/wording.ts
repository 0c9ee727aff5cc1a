import { type Basis, isExact } from '../basis';
import type { Row, Summary } from '../count/report';
import { formatCount, plural } from '../text/words';

// How every surface words a figure.

/** `1,234`, or `≈1,234` when that is not exact. */
export function formatFigure({ tokens, basis }: Pick<Summary, 'tokens' | 'basis'>): string {
  return (isExact(basis) ? '' : '≈') + formatCount(tokens);
}

export function formatTokens(count: Pick<Summary, 'tokens' | 'basis'>): string {
  return `${formatFigure(count)} token${count.tokens === 1 ? '' : 's'}`;
}

export function formatShare(part: number, whole: number): string {
  const percent = whole > 0 ? (part / whole) * 100 : 0;
  if (percent > 0 && percent < 0.1) return '<0.1%';
  return `${percent.toFixed(percent > 0 && percent < 9.95 ? 1 : 0)}%`;
}

export function formatCost(cost: number): string {
  return `$${cost.toFixed(cost >= 1 || cost === 0 ? 2 : cost >= 0.001 ? 4 : 6)}`;
}

/** The share of the context window and the cost, as far as they are known. */
export function describeUsage({ kind, tokens, model, cost }: Summary): string[] {
  if (kind === 'session') return [];
  const window = kind === 'dataset' ? undefined : model.contextWindow;
  return [
    ...(window ? [`${formatShare(tokens, window)} of the ${formatCount(window)}-token context window`] : []),
    ...(cost === undefined ? [] : [`${formatCost(cost)} as input`]),
  ];
}

/** A session's headline figures, as far as they are known. */
export function sessionFigures({ peak = 0, tokens, basis, cached, cost }: Summary): [label: string, value: string][] {
  const figures: [string, string][] = [
    ['Peak', formatFigure({ tokens: peak, basis })],
    ['Total input', formatFigure({ tokens, basis })],
  ];
  if (cached !== undefined) figures.push(['Cached', formatShare(cached, tokens)]);
  if (cost !== undefined) figures.push(['Cost', formatCost(cost)]);
  return figures;
}

export function describeExcess({ excess, model }: Summary): string | undefined {
  if (!excess) return undefined;
  const window = formatCount(model.contextWindow!);
  return `${plural(excess, 'token')} over the context window of ${window}, any output limit included.`;
}

/** What a row leaves to the Images group, and would save too if it were removed. */
export function describeImages({ tokens, imageTokens }: Pick<Row, 'tokens' | 'imageTokens'>): string | undefined {
  return imageTokens
    ? `${plural(tokens + imageTokens, 'token')} with its images, which are listed under Images`
    : undefined;
}

/** The age of a built-in price, which may since have changed. */
export function describePriceDate({ cost, model }: Summary): string | undefined {
  return cost !== undefined && model.pricedOn ? `The price is the list price of ${model.pricedOn}.` : undefined;
}

export const AS_TEXT = 'No request was found in this file, so its source is counted as plain text.';

/** What a number rests on: its name, and what that means. */
export const BASIS_WORDS: Record<Basis, [name: string, meaning: string]> = {
  exact: ['Exact', "The model's own tokenizer counted everything."],
  reported: ['Reported', "This is the provider's own figure, found in the file."],
  fitted: ['Fitted', "Counted by rules that reproduce the provider's recorded counts."],
  partial: ['Partial', 'Something was left out or guessed.'],
  'stand-in': ['Stand-in', 'Another model counted.'],
};
