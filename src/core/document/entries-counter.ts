import { LRUCache } from 'lru-cache';
import { asLeftOut, countLine, outcomeOf, reportsOf } from '../count/records';
import type { Chooser } from '../count/chooser';
import { errorAt, MAX_PROBLEMS, type Outcome, type Problem, type Range } from '../count/report';
import type { RequestReport } from '../count/counted-request';
import { tokensWithin } from '../count/selection';
import { Totals } from '../count/totals';
import { type Chunk, ChunkedText, type Edit } from '../text/chunked-text';
import { formatCount } from '../views/wording';
import { type Counter, covers, type Entry, overlaps } from './counter';

const CHUNK_SIZE = 1 << 15;

/** Offsets in a line's outcomes are from the start of that line. */
interface Line {
  text: string;
  outcomes: Outcome[];
}

interface CountedChunk {
  lines: Line[];
  totals: Totals;
  /** From the start of the chunk. */
  problems: Problem[];
}

/** JSON Lines. An edit recounts only the lines that it changes. */
export class LinesCounter implements Counter {
  private readonly chunked: ChunkedText<CountedChunk>;
  /** The lines of chunks that were edited since the last count. */
  private readonly loose = new Map<string, Line>();
  /** Whole reports are too large to keep for every line, so only those in view are. */
  private readonly reports = new LRUCache<number, { text: string; reports: RequestReport[] }>({ max: 256 });

  constructor(
    private readonly text: ChunkedText,
    private readonly chooser: Chooser,
    source: string,
  ) {
    this.chunked = new ChunkedText(source, splitAtLineEnds);
  }

  edit(edit: Edit): void {
    for (const { memo } of this.chunked.edit(edit)) {
      for (const line of memo?.lines ?? []) this.loose.set(line.text, line);
    }
  }

  outcome(): Outcome {
    const totals = new Totals();
    const problems: Problem[] = [];
    let start = 0;
    for (const chunk of this.chunked.chunks) {
      const counted = this.count(chunk);
      totals.merge(counted.totals);
      for (const problem of counted.problems) if (problems.length < MAX_PROBLEMS) problems.push(moved(problem, start));
      start += chunk.text.length;
    }
    this.loose.clear();
    const summary = totals.summary();
    if (summary) return { summary, problems: problems.map(asLeftOut) };
    return { error: problems[0] ?? errorAt({ start: 0, end: 0 }, 'The file holds no request.'), problems };
  }

  tokensOf(range: Range): number {
    let tokens = 0;
    for (const { line, start } of this.linesIn(range)) {
      if (covers(range, { start, end: start + line.text.trimEnd().length })) tokens += tokensOfLine(line);
      else for (const report of this.reportsOf(line, start)) tokens += tokensWithin(report, range, this.text);
    }
    return tokens;
  }

  reportsIn(range: Range): RequestReport[] {
    return [...this.linesIn(range)].flatMap(({ line, start }) => {
      const reports = this.reportsOf(line, start);
      return reports.length === 1 ? reports : reports.filter(({ request }) => overlaps(request.node, range));
    });
  }

  entries(): Entry[] {
    const entries: Entry[] = [];
    let number = 0;
    for (const { line, start } of this.linesIn({ start: 0, end: this.chunked.length })) {
      const lineNumber = ++number;
      for (const { summary } of line.outcomes)
        if (summary) entries.push(new LineEntry(lineNumber, summary.tokens, start, start + line.text.trimEnd().length));
    }
    return entries;
  }

  private count(chunk: Chunk<CountedChunk>): CountedChunk {
    if (chunk.memo) return chunk.memo;
    const counted: CountedChunk = { lines: [], totals: new Totals(), problems: [] };
    let start = 0;
    for (const text of chunk.text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      const line = this.loose.get(text) ?? { text, outcomes: countLine(text.trimEnd(), this.chooser).map(outcomeOf) };
      // A reused line's old text would keep the whole of its old chunk alive.
      line.text = text;
      counted.lines.push(line);
      for (const { summary, problems } of line.outcomes) {
        counted.totals.add(summary);
        for (const problem of problems) counted.problems.push(moved(problem, start));
      }
      start += text.length;
    }
    return (chunk.memo = counted);
  }

  private *linesIn(range: Range): Generator<{ line: Line; start: number }> {
    for (const { chunk, start: chunkStart } of this.chunked.over(range)) {
      let start = chunkStart;
      for (const line of this.count(chunk).lines) {
        const end = start + line.text.length - Number(line.text.endsWith('\n'));
        if (overlaps(range, { start, end })) yield { line, start };
        start += line.text.length;
      }
    }
  }

  private reportsOf({ text }: Line, start: number): RequestReport[] {
    const known = this.reports.get(start);
    if (known?.text === text) return known.reports;
    const reports = reportsOf(countLine(text, this.chooser, start));
    this.reports.set(start, { text, reports });
    return reports;
  }
}

/** Of many entries only a few are ever shown, so the label is worded on demand. */
class LineEntry implements Entry {
  constructor(
    private readonly line: number,
    readonly tokens: number,
    readonly start: number,
    readonly end: number,
  ) {}

  get label(): string {
    return `Line ${formatCount(this.line)}`;
  }
}

function tokensOfLine({ outcomes }: Line): number {
  return outcomes.reduce((sum, { summary }) => sum + (summary?.tokens ?? 0), 0);
}

function moved(problem: Problem, by: number): Problem {
  return { ...problem, start: problem.start + by, end: problem.end + by };
}

function splitAtLineEnds(text: string): string[] {
  const chunks: string[] = [];
  let start = 0;
  do {
    const end =
      text.length - start < CHUNK_SIZE * 1.5 ? text.length : text.indexOf('\n', start + CHUNK_SIZE) + 1 || text.length;
    chunks.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return chunks;
}
