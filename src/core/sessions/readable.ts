import type { JsonNode } from '../json/node';
import type { Part } from '../request/part';
import type { Request } from '../request/request';
import { titleOf } from '../views/wording';
import { hashOf, isCacheMark, isSent, SECTIONS, sectionsOf } from './pieces';
import { fieldOf, keyOf, settingsOf } from './settings';

/** A request as text for a diff view: what the model is sent, with real line breaks and nothing else of its file. */
export function readableText(request: Request): string {
  const sections = sectionsOf(request);
  const settings = Array.from(
    settingsOf(request),
    ([name, value]) => `${fieldOf(name, request)?.key ?? keyOf(name)}: ${value}`,
  );
  const head = [...(request.model ? [`model: ${request.model}`] : []), ...settings.sort()].join('\n');
  // Headings have no numbers, so that one new message does not make all that follow differ.
  const pieces = SECTIONS.flatMap((section) => sections[section]).map(
    ({ part }) => `━━ ${headingOf(part)} ━━\n${contentOf(part)}`,
  );
  return `${[head, ...pieces].filter(Boolean).join('\n\n')}\n`;
}

export function headingOf(part: Part): string {
  return part.kind === 'tool' ? `tool ${part.label}` : titleOf(part);
}

/** What cannot be shown as text has a fingerprint, so that a change to it still shows. */
export function contentOf(part: Part): string {
  const { kind, text, node, children } = part;
  if (kind === 'text' || kind === 'setting') return text;
  if (kind === 'tool' || kind === 'call') return linesOf(node, '').join('\n');
  if (kind !== 'message' && kind !== 'result')
    return `${text && `${text}\n`}(fingerprint ${hashOf(part).toString(36)})`;
  return children
    .filter(isSent)
    .map((child) => (child.kind === 'text' ? child.text : `── ${headingOf(child)} ──\n${contentOf(child)}`))
    .join('\n');
}

/** A value with a line for each field. */
function linesOf({ type, children }: JsonNode, indent: string): string[] {
  return children.flatMap((child) => {
    if (isCacheMark(child)) return [];
    const lead = indent + (type === 'array' ? '-' : `${child.key}:`);
    if (child.children.length > 0) return [lead, ...linesOf(child, `${indent}  `)];
    const empty = child.type === 'array' ? '[]' : child.type === 'object' ? '{}' : '""';
    return [`${lead} ${child.text.replaceAll('\n', `\n${indent}  `) || empty}`];
  });
}
