import type { JsonNode } from '../json/node';
import { parseJson } from '../json/parse';
import { findBodies, looksLikeRequest, mayHoldRequest, resemblesRequest } from '../request/bodies';
import type { FileType } from './file-type';
import { readHttpFile } from './http/calls';

export type Detected =
  | { kind: 'text'; /** It may be a request that is being edited. */ unsettled?: boolean }
  | { kind: 'json'; roots?: JsonNode[] }
  | { kind: 'lines' | 'http' };

const TRIVIA = String.raw`(?:\s|//[^\n]*\n|/\*(?:(?!\*/)[^])*\*/)*`;
const JSON_START = new RegExp(`^${TRIVIA}(?:\\[${TRIVIA})?\\{${TRIVIA}"`);
export const HEAD_LENGTH = 4096;
const SAMPLED_LINES = 100;

/** Whether a file could hold requests, going by its type and its first `HEAD_LENGTH` characters. */
export function mayBeStructured(type: FileType, head: string): boolean {
  return type === 'other' ? JSON_START.test(head) : type !== 'text' && type !== 'markdown';
}

export function detect(type: FileType, text: string): Detected {
  if (type === 'http') return { kind: readHttpFile(text).length > 0 ? 'http' : 'text', unsettled: false };
  if (!mayBeStructured(type, text.slice(0, HEAD_LENGTH))) return { kind: 'text', unsettled: text.trim() !== '' };
  if (isJsonLines(type, text)) return { kind: 'lines' };
  if (text.length > HEAD_LENGTH && !mayHoldRequest(text)) return { kind: 'text' };

  const { roots, error } = parseJson(text);
  const holdsRequest = roots.some((root) => findBodies(root).length > 0);
  if (!error) return holdsRequest ? { kind: 'json', roots } : { kind: 'text', unsettled: roots.some(resemblesRequest) };

  // Outside a JSON file, what follows a whole value is prose about it.
  const isBrokenRequest = type === 'other' && roots.length > 0 ? false : holdsRequest || looksLikeRequest(text);
  return isBrokenRequest ? { kind: 'json' } : { kind: 'text', unsettled: true };
}

/** Whether a text, or the start of one, has a request to a line. */
export function isJsonLines(type: FileType, text: string): boolean {
  const lines: string[] = [];
  for (const [line] of text.matchAll(/^[^\S\n]*\S[^\n]*/gm)) {
    // An indented file is told by its first line, without a look at the rest.
    if (lines.length === 0 && type !== 'jsonl' && !/^\s*[{[].*[}\]]\s*$/s.test(line)) return false;
    if (lines.push(line) === SAMPLED_LINES) break;
  }
  const isRequest = (line: string): boolean => {
    const { roots, error } = parseJson(line);
    return !error && roots.some((root) => findBodies(root).length > 0);
  };
  if (type !== 'jsonl')
    return lines.slice(1).some((line) => /^[{[]/.test(line)) && !parseJson(lines[0]!).error && lines.some(isRequest);
  return !/[{[]\s*$/.test(lines[0]?.slice(-80) ?? '') && lines.some(isRequest);
}
