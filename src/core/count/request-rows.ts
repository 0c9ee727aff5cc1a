import { PATCH } from '../request/image';
import type { Image, Part, Request } from '../request/request';
import { formatCount } from '../views/wording';
import type { Tally } from './prompt-tokens';
import { GROUP_LABELS, GROUPS, type Row } from './report';

const MCP_TOOL = /^mcp__(.+?)__/;

export function wasWritten(part: Part, tally: Tally): boolean {
  return tally.has(part) || part.children.some((child) => wasWritten(child, tally));
}

/** The breakdown of a request: its five groups, and under them every part. */
export function rowsOf(request: Request, tally: Tally, total: number): Row {
  const toolNames = new Map(request.messages.flatMap(({ calls }) => calls.map(({ id, name }) => [id, name] as const)));
  const answered = new Map(
    request.messages.map(({ part, name, toolCallId }) => [part, name ?? (toolCallId && toolNames.get(toolCallId))]),
  );

  function rowOf(part: Part): Row {
    const children = part.children.filter(({ kind }) => kind !== 'image').map(rowOf);
    const own = tally.get(part) ?? 0;
    const first = children.find(({ kind, text }) => text && kind !== 'reasoning' && kind !== 'other');
    const row: Row = {
      kind: part.kind,
      label: (part.kind === 'result' && answered.get(part)) || part.label,
      tokens: own + sum(children),
      children,
      group: part.group,
      range: part.node,
      text:
        part.text ||
        (first?.kind === 'call' || first?.kind === 'result'
          ? `${first.label}: ${first.text!.slice(0, 400)}`
          : first?.text),
      note:
        part.skipped ?? (wasWritten(part, tally) || !hasText(part) ? undefined : 'The chat template leaves this out.'),
    };
    if (own > 0 && children.length > 0)
      children.push({
        kind: 'wrappers',
        label: 'role markers and wrappers',
        tokens: own,
        children: [],
        group: part.group,
      });
    return row;
  }

  const rows = [...request.parts.map(rowOf), ...request.images.map(imageRow)];
  const groups = GROUPS.map((group): Row => {
    const members = rows.filter((row) => row.group === group);
    const children = group === 'tools' ? byServer(members) : members;
    return { kind: 'group', label: GROUP_LABELS[group], tokens: sum(children), children, group };
  });
  Object.assign(groups.at(-1)!, {
    tokens: total - sum(groups),
    text: 'start token, default instructions, opening of the reply',
  });
  return { kind: 'total', label: 'Total', tokens: total, children: groups, range: request.node };
}

function hasText(part: Part): boolean {
  return part.text !== '' || part.kind === 'tool' || part.kind === 'call' || part.children.some(hasText);
}

function imageRow({ part, tokens, size, remote }: Image): Row {
  const patches =
    size &&
    `⌈${size.width} / ${PATCH}⌉ × ⌈${size.height} / ${PATCH}⌉ = ${Math.ceil(size.width / PATCH)} × ${Math.ceil(size.height / PATCH)} patches`;
  return {
    kind: 'image',
    label: size ? `${size.width} × ${size.height}` : remote ? 'image by URL' : 'unreadable image',
    tokens,
    children: [],
    group: 'images',
    range: part.node,
    text: patches ?? (remote ? `not fetched, taken as ${formatCount(tokens)}` : undefined),
    note: part.skipped,
  };
}

function byServer(tools: Row[]): Row[] {
  const servers = new Map<string, Row>();
  return tools.flatMap((tool) => {
    const name = MCP_TOOL.exec(tool.label)?.[1];
    if (!name) return [tool];
    const server = servers.get(name) ?? {
      kind: 'server',
      label: name,
      tokens: 0,
      children: [],
      group: 'tools',
      text: 'MCP server',
    };
    servers.set(name, server);
    server.tokens += tool.tokens;
    return server.children.push(tool) === 1 ? [server] : [];
  });
}

function sum(rows: Row[]): number {
  return rows.reduce((total, row) => total + row.tokens, 0);
}
