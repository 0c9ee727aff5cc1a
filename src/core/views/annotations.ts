import type { CountedRequest } from '../count/counted-request';
import type { Row } from '../count/report';
import { titleOf } from '../count/rows';
import { tokensWithin } from '../count/selection';
import type { Document } from '../document/document';
import { headOf } from '../json/node';
import { covers, overlaps, type Range } from '../text/chunked-text';
import { plural, preview } from '../text/words';
import { pathTo } from './outline';
import { describeImages, describeUsage, formatShare, formatTokens } from './wording';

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
  /** The hint is for a whole request: one of a dataset, or one that stands elsewhere. */
  isTotal?: boolean;
  /** The number of the turn that it is for, in a session. */
  turn?: number;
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

  if (report && isStandIn(document, row.range!)) {
    if (covers(row.range!, report.request.node)) return hoverOnRequest(report, row.range!);
    const tokens = tokensWithin(report, row.range!, document.text);
    return { lead: plural(tokens, 'token'), rest: `${formatShare(tokens, tree.tokens)} of the total` };
  }

  const parent = report && parts.at(-2);
  const within = parent ? ` in ${nameOf(parent)} of ${plural(parent.tokens, 'token')}` : '';
  return {
    lead: plural(row.tokens, 'token'),
    rest: `${formatShare(row.tokens, tree.tokens)} of the total · ${nameOf(row)}${within}`,
    note: row.note ?? (row.kind === 'image' ? row.text : describeImages(row)),
  };
}

/** Whether a place holds a `{{variable}}`, a `< file` or a `curl` command, which stands for all the parts that it brings. */
function isStandIn({ text }: Document, { start }: Range): boolean {
  return /^(?:\{\{|<|\s*curl)/i.test(text.slice(start, start + 16));
}

function hoverOnRequest(report: CountedRequest, { start, end }: Range): Hover {
  const { summary } = report.outcome();
  const rest = [formatTokens(summary), ...describeUsage(summary)].join(' · ');
  return { range: { start, end }, lead: `Counted with ${summary.model.label}`, rest, note: summary.model.reason };
}

function hoverOnField(report: CountedRequest, offset: number, document: Document): Hover | undefined {
  const at = { start: offset, end: offset };
  const { modelNode: model, fields } = report.request;
  const modelField = model && { start: model.keyStart, end: model.end };
  if (modelField && covers(modelField, at)) return hoverOnRequest(report, modelField);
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
  if (document.session) {
    const turns = document.session.view().turns.filter((turn) => overlaps(turn.range, range));
    return turns
      .slice(0, MAX_HINTS)
      .map(({ range: { start }, tokens, number }) => ({ offset: start, tokens, isTotal: true, turn: number }));
  }
  const hints: Hint[] = [];
  const standIns = new Map<number, number>();

  function visit(row: Row, nested: boolean): void {
    if (hints.length >= MAX_HINTS || (row.range && !overlaps(row.range, range))) return;
    const hinted = row.kind === 'section' || (HINTED.includes(row.kind) && !(nested && row.kind === 'call'));
    if (hinted && row.kind !== 'section' && isStandIn(document, row.range!)) {
      const { start } = row.range!;
      standIns.set(start, (standIns.get(start) ?? 0) + row.tokens);
      return;
    }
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
    const { node } = report.request;
    const isElsewhere = isStandIn(document, node);
    if (summary.kind === 'dataset' || isElsewhere)
      hints.push({ offset: node.start, tokens: report.total, isTotal: true });
    if (!isElsewhere) visit(report.tree, false);
  }
  return [...hints, ...Array.from(standIns, ([offset, tokens]) => ({ offset, tokens }))];
}

function endOfLine(document: Document, start: number): number {
  return start + document.text.slice(start, start + 1000).search(/[\r\n]|$/);
}
