import { type ChunkedText, covers, type Range } from '../text/chunked-text';
import type { CountedRequest } from './counted-request';
import type { Row } from './report';

const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g;

/**
 * The share of a request's count that a range of its source stands for: a part that it covers in
 * full, and of a part that it cuts, the selected text.
 */
export function tokensWithin(counted: CountedRequest, range: Range, text: ChunkedText): number {
  function within(row: Row): number {
    const own = row.range;
    if (own && covers(range, own)) return row.tokens;
    if (own && (own.end <= range.start || range.end <= own.start)) return 0;
    if (row.children.length > 0) return row.children.reduce((sum, child) => sum + within(child), 0);
    if (!own || row.kind === 'image' || row.tokens === 0) return 0;
    const source = text.slice(Math.max(own.start, range.start), Math.min(own.end, range.end));
    return Math.min(
      counted.choice.tokenizer.count(source.replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string)),
      row.tokens,
    );
  }
  return within(counted.tree);
}
