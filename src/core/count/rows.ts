import type { Row } from './report';

/** A row's name where no icon tells its kind. */
export function titleOf({ kind, label, title }: Pick<Row, 'kind' | 'label'> & { title?: string }): string {
  if (title !== undefined) return title;
  if (kind === 'result') return label === 'tool' || label === 'function' ? 'tool result' : `result of ${label}`;
  return kind === 'call' ? `call to ${label}` : label;
}

/** The indexes of the heaviest items, without sorting the rest. */
export function heaviest(items: { tokens: number }[], limit: number): number[] {
  const top: number[] = [];
  let floor = -1;
  const trim = (): void => {
    top.sort((a, b) => items[b]!.tokens - items[a]!.tokens || a - b).splice(limit);
    if (top.length === limit) floor = items[top.at(-1)!]!.tokens;
  };
  for (let index = 0; index < items.length; index++) {
    if (items[index]!.tokens > floor && top.push(index) === 2 * limit) trim();
  }
  trim();
  return top;
}
