import { isExact } from '../basis';
import type { Row, Summary } from '../count/report';
import type { SourceText } from '../text/source-text';
import { preview } from '../text/words';
import type { CountResult, ResultPart, ResultProblem, ResultSession, ResultStatistics } from './result-types';
import { HEAVIEST, spreadOf } from './statistics';

/** A count as `count --json` prints it and as the library gives it. What does not apply is left out. */
export function resultOf(
  summary: Summary,
  problems: ResultProblem[],
  { statistics, parts, session }: Pick<CountResult, 'statistics' | 'parts'> & { session?: ResultSession } = {},
): CountResult {
  const { model, kind, basis, tokens, breakdown, requests, peak, cached, output, cost, caveats, notes } = summary;
  return {
    model: model.id,
    kind,
    exact: isExact(basis),
    basis,
    tokens,
    ...(breakdown && { breakdown }),
    ...(requests !== undefined && { requests }),
    ...(statistics && { statistics }),
    ...(peak !== undefined && { peak }),
    ...(cached !== undefined && { cached }),
    ...(output !== undefined && { output }),
    ...(cost !== undefined && { cost }),
    ...(caveats.length > 0 && { reasons: caveats.map(({ message }) => message) }),
    ...(notes.length > 0 && { notes }),
    ...(problems.length > 0 && { problems }),
    ...session,
    ...(parts && { parts }),
  };
}

/** A dataset, or a session, whose requests are its turns. */
export function holdsSeveral({ kind }: Pick<Summary, 'kind'>): boolean {
  return kind !== 'text' && kind !== 'request';
}

/** All that is below a row. Given the text that its ranges are in, each part has its line. */
export function partsOf(tree: Row | undefined, source?: SourceText): ResultPart[] {
  return (tree?.children ?? []).map((row) => ({
    kind: row.kind,
    label: row.label,
    tokens: row.tokens,
    ...(source && row.range && { line: source.positionAt(row.range.start).line + 1 }),
    ...(row.text?.trim() && { preview: preview(row.text, 80) }),
    ...(row.note && { note: row.note }),
    ...(row.children.length > 0 && { parts: partsOf(row, source) }),
  }));
}

/** The sizes of a file's requests as they pass. Only how often each size occurs is kept. */
export class Sizes {
  private readonly times = new Map<number, number>();
  private count = 0;
  private readonly heaviest: ResultStatistics['heaviest'] = [];

  add(request: ResultStatistics['heaviest'][number]): void {
    const { heaviest } = this;
    this.times.set(request.tokens, (this.times.get(request.tokens) ?? 0) + 1);
    this.count++;
    if (request.tokens <= (heaviest[HEAVIEST - 1]?.tokens ?? -1)) return;
    heaviest.push(request);
    heaviest.sort((a, b) => b.tokens - a.tokens).splice(HEAVIEST);
  }

  statistics(): ResultStatistics {
    const sorted = new Uint32Array(this.count);
    let filled = 0;
    for (const [tokens, times] of [...this.times].sort(([a], [b]) => a - b))
      sorted.fill(tokens, filled, (filled += times));
    return { ...spreadOf(sorted), heaviest: this.heaviest };
  }
}
