import type { CountedRequest } from '../count/counted-request';
import type { Row } from '../count/report';
import { tokensWithin } from '../count/selection';
import type { Document } from '../document/document';
import { headOf } from '../json/node';
import { covers, overlaps, type Range } from '../text/chunked-text';
import { pathTo } from './outline';
import { describeUsage, formatShare, formatTokens, plural, preview, titleOf } from './wording';

/** Plain text for a hover: a short lead and what follows from it. */
export interface Hover {
  /** Absent for a part that spans lines, where it would push the hover away from the pointer. */
  range?: Range;
  lead: string;
  rest: string;
  note?: string;
}

export interface Hint {
  offset: number;
  tokens: number;
  /** The hint is for a whole request of a dataset. */
  isTotal?: boolean;
}

const HINTED: Row['kind'][] = ['message', 'result', 'call', 'tool', 'image'];
const MAX_HINTS = 2000;

export function hoverAt(document: Document, offset: number): Hover | undefined {
  const tree = document.status().error ? undefined : document.treeAt(offset);
  if (!tree) return undefined;
  const report = document.requestAt(offset);
  const rows: Row[] = [];
  for (const index of pathTo(tree, offset)) rows.push((rows.at(-1) ?? tree).children[index]!);

  const parts = rows.filter(({ range, kind }) => range && (report || kind === 'section'));
  const row = parts.at(-1);
  if (!row) return report && hoverOnField(report, offset, document);
  if (!report && offset > endOfLine(document, row.range!.start)) return undefined;

  const parent = report && parts.at(-2);
  const within = parent ? ` in ${nameOf(parent)} of ${plural(parent.tokens, 'token')}` : '';
  return {
    lead: plural(row.tokens, 'token'),
    rest: `${formatShare(row.tokens, tree.tokens)} of the total · ${nameOf(row)}${within}`,
    note: row.note ?? (row.kind === 'image' ? row.text : undefined),
  };
}

function hoverOnField(report: CountedRequest, offset: number, document: Document): Hover | undefined {
  const at = { start: offset, end: offset };
  const { modelNode: model, fields } = report.request;
  if (model && covers({ start: model.keyStart, end: model.end }, at)) {
    const { summary } = report.outcome();
    const rest = [formatTokens(summary), ...describeUsage(summary)].join(' · ');
    return {
      range: { start: model.keyStart, end: model.end },
      lead: `Counted with ${summary.model.label}`,
      rest,
      note: summary.model.reason,
    };
  }
  const field = fields.find((value) => value.key !== undefined && covers(headOf(value), at));
  if (!field) return undefined;
  const tokens = tokensWithin(report, field, document.text);
  const count = field.type === 'array' ? ` · ${plural(field.children.length, 'item')}` : '';
  return {
    range: headOf(field),
    lead: plural(tokens, 'token'),
    rest: `${formatShare(tokens, report.total)} of the total${count}`,
  };
}

function nameOf(row: Row): string {
  const name = preview(titleOf(row), 60);
  return row.kind === 'message'
    ? `${name} message`
    : row.kind === 'tool' || row.kind === 'section'
      ? `${row.kind} ${name}`
      : name;
}

export function hintsIn(document: Document, range: Range): Hint[] {
  const { summary, error } = document.status();
  if (!summary || error) return [];
  const hints: Hint[] = [];

  function visit(row: Row, nested: boolean): void {
    if (hints.length >= MAX_HINTS || (row.range && !overlaps(row.range, range))) return;
    const hinted = row.kind === 'section' || (HINTED.includes(row.kind) && !(nested && row.kind === 'call'));
    if (hinted) {
      const { start } = row.range!;
      const opensObject = document.text.slice(start, start + 1) === '{';
      hints.push({
        offset: row.kind === 'section' ? endOfLine(document, start) : start + Number(opensObject),
        tokens: row.tokens,
      });
    }
    for (const child of row.children) visit(child, nested || hinted);
  }

  if (document.type === 'markdown') visit(document.treeAt(0)!, false);
  for (const report of document.counter!.requestsIn(range)) {
    if (summary.kind === 'dataset')
      hints.push({ offset: report.request.node.start, tokens: report.total, isTotal: true });
    visit(report.tree, false);
  }
  return hints;
}

function endOfLine(document: Document, start: number): number {
  return start + document.text.slice(start, start + 1000).search(/[\r\n]|$/);
}
