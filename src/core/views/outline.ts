import type { Row } from '../count/report';
import type { Range } from '../text/chunked-text';
import { preview } from './wording';

export type Order = 'document' | 'heaviest';

/** The part of a tree that a reader has opened: for each open row, how many children to show. */
export interface Opened {
  order: Order;
  rows: Record<string, number>;
}

/** A row that is ready to be shown. Its id is the path of indexes that leads to it. */
export interface Line extends Pick<Row, 'kind' | 'label' | 'tokens' | 'group' | 'range' | 'note'> {
  id: string;
  preview: string;
  children: number;
}

export interface Outline {
  total: number;
  /** How many rows the top level has. */
  topRows: number;
  /** The open rows, depth first. */
  lines: Line[];
  /** The deepest of them that holds the cursor. */
  marked?: string;
  /** The first things to cut. */
  largest: Line[];
  /** What is not counted or left out, and how many such parts there are in all. */
  omitted: Line[];
  omittedCount: number;
}

export const ROOT = '';
export const PAGE = 100;
const LARGEST = 5;
const OMITTED = 50;

/** What to show of a tree. The work depends on the rows shown; the others are only glanced at. */
export function outlineOf(root: Row, opened: Opened, cursor: number): Outline {
  const cursorPath = pathTo(root, cursor);
  const outline: Outline = {
    total: root.tokens,
    topRows: root.children.length,
    lines: [],
    largest: [],
    omitted: [],
    omittedCount: 0,
  };

  function addChildren(parent: Row, parentId: string, depth: number, onCursorPath: boolean): void {
    const limit = opened.rows[parentId] ?? (parentId === ROOT ? PAGE : 0);
    if (limit === 0) return;
    const { children } = parent;
    const shown =
      opened.order === 'heaviest'
        ? heaviest(children, limit)
        : Array.from({ length: Math.min(limit, children.length) }, (_, index) => index);
    const atCursor = onCursorPath ? cursorPath[depth] : undefined;
    if (atCursor !== undefined && !shown.includes(atCursor)) shown.push(atCursor);
    for (const index of shown) {
      const line = lineOf(children[index]!, childId(parentId, index));
      outline.lines.push(line);
      if (index === atCursor) outline.marked = line.id;
      addChildren(children[index]!, line.id, depth + 1, index === atCursor);
    }
  }
  addChildren(root, ROOT, 0, true);

  const cuttable: Row[] = [];
  (function survey({ children }: Row): void {
    for (const row of children) {
      if (row.note && outline.omittedCount++ < OMITTED)
        outline.omitted.push(lineOf(row, `omitted.${outline.omittedCount}`));
      if (isCuttable(row)) cuttable.push(row);
      if (row.children.length > 0) survey(row);
    }
  })(root);
  if (cuttable.length > LARGEST)
    outline.largest = heaviest(cuttable, LARGEST).map((index) => lineOf(cuttable[index]!, `largest.${index}`));
  return outline;
}

function childId(parentId: string, index: number): string {
  return parentId === ROOT ? String(index) : `${parentId}/${index}`;
}

function isCuttable({ kind, children, tokens }: Row): boolean {
  if (tokens === 0) return false;
  return (
    kind === 'tool' ||
    kind === 'result' ||
    kind === 'image' ||
    (kind === 'message' && !children.some((child) => child.kind === 'result'))
  );
}

function lineOf({ kind, label, tokens, group, range, note, text = '', children }: Row, id: string): Line {
  const place = range && { start: range.start, end: range.end };
  return {
    id,
    kind,
    label: preview(label, 80),
    tokens,
    group,
    range: place,
    note,
    preview: preview(text, 140),
    children: children.length,
  };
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

/** The indexes that lead to the smallest row around an offset. */
export function pathTo(root: Row, offset: number): number[] {
  let best: { path: number[]; size: number } | undefined;
  (function search({ children }: Row, path: number[]): void {
    for (let index = 0; index < children.length; index++) {
      const row = children[index]!;
      if (row.range && !holds(row.range, offset, row.kind === 'section')) continue;
      const size = row.range ? row.range.end - row.range.start : Infinity;
      if (row.range && size <= (best?.size ?? Infinity)) best = { path: [...path, index], size };
      if (row.children.length > 0) search(row, [...path, index]);
    }
  })(root, []);
  return best?.path ?? [];
}

/** One section starts where another ends, so only the start belongs to it. */
function holds({ start, end }: Range, offset: number, endIsOpen: boolean): boolean {
  return start <= offset && (endIsOpen ? offset < end : offset <= end);
}
