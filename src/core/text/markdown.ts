import type MarkdownIt from 'markdown-it';
import { addEdit, type Change, countUpTo } from './change';
import type { ChunkedText, Edit } from './chunked-text';
import { lineStartsOf } from './source-text';

const FRONT_MATTER = /^---[ \t]*\r?\n(?:[^]*?\r?\n)??(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
const MAX_FRONT_MATTER = 1 << 16;
/** About how far apart the places are from which parsing can start again. */
const STRIDE = 512;
const LEAD_LENGTH = 500;

export interface Heading {
  label: string;
  level: number;
  /** The start of the text below it. */
  lead: string;
}

/** The start of a block at the top level, after which the text parses the same whatever precedes it. */
export interface BlockStart {
  start: number;
  heading: Heading | undefined;
}

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** The headings of a Markdown text. After an edit, only the blocks around it are parsed again. */
export class MarkdownStructure {
  private starts: BlockStart[] = [];
  private frontLength = 0;
  private change: Change | undefined;

  constructor(private readonly text: ChunkedText) {
    this.change = { start: 0, end: 0, growth: text.length };
  }

  edit({ start, end, text }: Edit): void {
    this.change = addEdit(this.change, start, end, text.length);
  }

  /** Where the front matter ends, and every heading among other starts of blocks. */
  current(): { bodyStart: number; starts: readonly BlockStart[] } {
    if (this.change) this.update(this.change);
    this.change = undefined;
    return { bodyStart: this.frontLength, starts: this.starts };
  }

  private update({ start, end, growth }: Change): void {
    const { text, starts } = this;
    const hasFront = text.slice(0, 3) === '---';
    const bodyStart = (hasFront ? FRONT_MATTER.exec(text.slice(0, MAX_FRONT_MATTER))?.[0].length : 0) ?? 0;
    // An edit can join its block to the one before, and is in the lead of a heading just above it.
    const first = bodyStart === this.frontLength ? Math.max(countUpTo(starts, start - 2 * LEAD_LENGTH) - 2, 0) : 0;
    const from = first > 0 ? starts[first]!.start : bodyStart;
    this.frontLength = bodyStart;

    const after = countUpTo(starts, Math.max(end, from - growth));
    for (let index = after; index < starts.length; index++) starts[index]!.start += growth;
    for (let kept = after, step = 1; ; kept += step, step *= 2) {
      const [meeting, next] = [starts[kept], starts[kept + 1]];
      const found = this.parse(from, next ? next.start : text.length);
      if (next && !found.some((block) => block.start === meeting!.start)) continue;
      const fresh = thinned(next ? found.filter((block) => block.start < meeting!.start) : found);
      this.starts = starts.slice(0, first).concat(fresh, next ? starts.slice(kept) : []);
      return;
    }
  }

  private parse(from: number, to: number): BlockStart[] {
    const source = this.text.slice(from, to);
    const lineStarts = lineStartsOf(source);
    const tokens = (parser ??= createParser()).parse(source, {});
    return tokens.flatMap(({ type, level, map, tag }, at): BlockStart[] => {
      if (level > 0 || !map) return [];
      const start = from + lineStarts[map[0]]!;
      if (type !== 'heading_open') return [{ start, heading: undefined }];
      const below = from + (lineStarts[map[1]] ?? source.length);
      const lead = this.text.slice(below, Math.max(start + LEAD_LENGTH, below));
      return [
        {
          start,
          heading: {
            label: tokens[at + 1]!.content || 'untitled',
            level: Number(tag.slice(1)),
            lead: lead.split(/^ {0,3}#{1,6}\s/m, 1)[0]!,
          },
        },
      ];
    });
  }
}

function createParser(): InstanceType<typeof MarkdownIt> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loading it at the start would slow every command
  const Parser = require('markdown-it') as typeof MarkdownIt;
  // As text, `<instructions>` does not swallow the heading on the next line, as an HTML block would.
  return new Parser({ html: false }).disable(['inline', 'linkify', 'replacements', 'smartquotes']);
}

function thinned(starts: BlockStart[]): BlockStart[] {
  let last = -Infinity;
  return starts.filter(
    ({ start, heading }) => (heading !== undefined || start - last >= STRIDE) && (last = start) >= 0,
  );
}
