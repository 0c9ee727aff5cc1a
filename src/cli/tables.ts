import { GROUP_LABELS, GROUPS, type Row, type Summary } from '../core/count/report';
import {
  describeUsage,
  formatCount,
  formatFigure,
  formatShare,
  formatTokens,
  plural,
  preview,
  titleOf,
} from '../core/views/wording';
import { describeFolderCount, type FolderCount, type FolderNode } from '../node/files/count-folder';
import { table } from './output';

export function describeFile(file: string, summary: Summary, tree: Row | undefined): string[] {
  const { tokens, model, caveats, notes, breakdown, requests, kind } = summary;
  const facts = [
    formatTokens(summary),
    model.label,
    ...(requests ? [plural(requests, 'request')] : []),
    ...(kind === 'request' ? describeUsage(summary) : []),
  ];
  const lines = [
    `${file}: ${facts.join(' · ')}`,
    ...caveats.map(({ message }) => `  not exact: ${message}`),
    ...notes.map((note) => `  note: ${note}`),
  ];

  const cells: string[][] = [];
  const add = (row: Row, depth: number): void => {
    cells.push([
      `${'  '.repeat(depth)}${preview(titleOf(row), 48)}`,
      formatCount(row.tokens),
      formatShare(row.tokens, tokens),
      row.note ?? preview(row.text ?? '', 56),
    ]);
    // A message of one text says nothing more when it is opened.
    const isPlain =
      row.children.length <= 2 &&
      row.kind !== 'section' &&
      row.children.every((child) => child.kind === 'wrappers' || (child.kind === 'text' && !child.note));
    if (!isPlain) for (const child of row.children) add(child, depth + 1);
  };
  if (kind === 'dataset') {
    for (const group of GROUPS)
      add({ kind: 'group', label: GROUP_LABELS[group], tokens: breakdown![group], children: [] }, 1);
  } else if (kind === 'request' || (!breakdown && (tree?.children.length ?? 0) > 0)) {
    for (const row of tree!.children) add(row, 1);
  }
  return [...lines, ...table(cells, 'lrrl')];
}

export function describeFolder(counted: FolderCount): string[] {
  const root = counted.tree;
  const cells: string[][] = [];
  const add = (node: FolderNode, depth: number): void => {
    const count = node.error ? 'not counted' : formatFigure(node);
    cells.push([
      count,
      node.error ? '' : formatShare(node.tokens, root.tokens),
      `${'  '.repeat(depth)}${node.name}${node.children ? '/' : ''}`,
    ]);
    for (const child of node.children ?? []) add(child, depth + 1);
  };
  for (const child of root.children ?? []) add(child, 0);
  return [`${root.name}: ${describeFolderCount(counted)}`, ...table(cells, 'rrl').map((line) => `  ${line}`)];
}
