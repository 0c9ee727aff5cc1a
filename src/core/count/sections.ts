import type MarkdownIt from 'markdown-it';
import { lineStartsOf } from '../text/source-text';
import type { TokenIndex } from '../tokenizer/token-index';
import type { Row } from './report';

const FRONT_MATTER = /^---[ \t]*\r?\n(?:[^]*?\r?\n)??(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;

interface Section {
  label: string;
  start: number;
  /** 1 to 6; what precedes the first heading can hold no other section. */
  level: number;
}

const LEAF = 7;
const FRONT_MATTER_LABEL = 'Front matter';

/** A Markdown text's tokens by heading, each with the headings below it. */
export function sectionRows(text: string, index: TokenIndex): Row[] {
  const sections = sectionsOf(text);
  const before = [...index.tokensBefore(sections.map(({ start }) => start)), index.total];
  before[0] = 0;

  const top: Row[] = [];
  const open: { row: Row; level: number }[] = [];
  sections.forEach(({ label, start, level }, at) => {
    const end = sections[at + 1]?.start ?? text.length;
    const tokens = before[at + 1]! - before[at]!;
    const body = text
      .slice(start, Math.min(end, start + 500))
      .replace(level < LEAF ? /^.*(?:\r?\n[=-]+\s)?/ : /^---/, '');
    const row: Row = {
      kind: level < LEAF || label === FRONT_MATTER_LABEL ? 'section' : 'text',
      label,
      tokens,
      children: [],
      range: { start, end },
      text: body,
    };

    while (open.length > 0 && open.at(-1)!.level >= level) open.pop();
    const parent = open.at(-1)?.row;
    if (parent?.children.length === 0)
      parent.children.push({ ...parent, kind: 'text', label: 'own text', children: [], range: { ...parent.range! } });
    (parent?.children ?? top).push(row);
    for (const ancestor of open) {
      ancestor.row.tokens += tokens;
      ancestor.row.range!.end = end;
    }
    open.push({ row, level });
  });
  return top;
}

function sectionsOf(text: string): Section[] {
  const bodyStart = FRONT_MATTER.exec(text)?.[0].length ?? 0;
  const body = text.slice(bodyStart);
  const lineStarts = lineStartsOf(body);

  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loading it at the start would slow every command
  const Parser = require('markdown-it') as typeof MarkdownIt;
  // As text, `<instructions>` does not swallow the heading on the next line, as an HTML block would.
  const tokens = new Parser({ html: false })
    .disable(['inline', 'linkify', 'replacements', 'smartquotes'])
    .parse(body, {});
  const headings = tokens.flatMap(({ type, level, map, tag }, at): Section[] =>
    type === 'heading_open' && level === 0
      ? [
          {
            label: tokens[at + 1]!.content || 'untitled',
            start: bodyStart + lineStarts[map![0]]!,
            level: Number(tag.slice(1)),
          },
        ]
      : [],
  );

  const sections: Section[] = bodyStart > 0 ? [{ label: FRONT_MATTER_LABEL, start: 0, level: LEAF }] : [];
  const firstStart = headings[0]?.start ?? text.length;
  if (text.slice(bodyStart, firstStart).trim())
    sections.push({ label: headings.length > 0 ? 'Before the first heading' : 'Text', start: bodyStart, level: LEAF });
  return [...sections, ...headings];
}
