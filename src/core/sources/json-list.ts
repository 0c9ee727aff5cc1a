import { JsonNode } from '../json/node';
import { isMessage } from '../request/dialects/message';
import { isTool } from '../request/tools';
import type { Range } from '../text/chunked-text';
import { holdsBody, sample } from './framing';
import { cutItem, jsonSyntax } from './json-syntax';
import { parseValues, recordsOfAll } from './records';
import type { Contents, Framing, Source, SourceRecord } from './source';
import { type SourceFile, TRIVIA } from './source-file';

const LIST_START = String.raw`${TRIVIA}(?:\{${TRIVIA}"requests"\s*:\s*)?\[`;
const OPENING = new RegExp(`^${LIST_START}`);
/** A list may follow a list, or a batch a batch, as when files are joined. An item then ends with the next one's start. */
const NEXT_LIST = new RegExp(String.raw`(?:(?=${TRIVIA}\[)|${TRIVIA}\}(?=${TRIVIA}\{))${LIST_START}`, 'y');
const UP_TO_NEXT_LIST = new RegExp(String.raw`^[^]*\](?:${TRIVIA}\})?(?=${LIST_START}$)`);
/** What shows that a bracket ends a batch's list, though more follows. */
const REST_OF_BATCH = new RegExp(String.raw`${TRIVIA},${TRIVIA}(?:\}|"(?:[^"\\\n]|\\.)*"${TRIVIA}:)`, 'y');
const NEXT_VALUE = new RegExp(`${TRIVIA}(?=[{[])`, 'y');

export const CUT_OFF = 'The file is cut off here.';

const MARK = /["[\]{},/]/g;
/** The rest of a string, in bounded steps. One that is not closed ends with its line. */
const IN_STRING = /[^"\\\n]*(?:\\.[^"\\\n]*){0,1000}/y;
const IN_COMMENT = /\/.*|\*[^]*?(?:\*\/|$)|/y;
/** How an item opens: the start of its line, if it has one to itself, and its brace and first key. */
const ITEM_OPENING = /\s*?(\n[ \t]+|\n(?=\{ ?"))?(\{\s*"[^"\n]{1,40}")/y;
const KEY = /\s*"[^"\n]{1,40}"\s*:/y;

function endOfMatch(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  pattern.test(text);
  return pattern.lastIndex;
}

function endOfString(text: string, from: number): number {
  let end = from;
  for (let start = -1; start < end && text[end] !== '"';) end = endOfMatch(IN_STRING, text, (start = end));
  return end + 1;
}

/** Where the value that starts at `from` ends, found without parsing it; -1 if the text ends first. */
export function endOfValue(text: string, from: number): number {
  let depth = 0;
  for (let at = endOfMatch(MARK, text, from); at > 0; at = endOfMatch(MARK, text, at)) {
    const mark = text[at - 1];
    if (mark === '"') at = endOfString(text, at);
    else if (mark === '{' || mark === '[') depth++;
    else if (depth === 0) return Math.max(at - 1, from + 1);
    else if (mark === '}' || mark === ']') depth--;
    if (depth === 0) return at > text.length ? -1 : at;
  }
  return -1;
}

function endOfItem(text: string, from: number): number {
  ITEM_OPENING.lastIndex = from;
  const [, margin, head] = ITEM_OPENING.exec(text) ?? [];
  // An entry that lacks its opening brace is still one item, and not one for each field.
  const isUnopened = !head && endOfMatch(KEY, text, from) > 0;
  let depth = Number(isUnopened);
  for (let at = endOfMatch(MARK, text, from); at > 0; at = endOfMatch(MARK, text, at)) {
    const mark = text[at - 1];
    if (mark === '"') at = endOfString(text, at);
    else if (mark === '/') at = endOfMatch(IN_COMMENT, text, at);
    else if (mark === '{' && head && depth > 0 && opensNextItem(text, at - 1, depth, margin, head))
      return endOfTextBefore(text, at - 1);
    else if (mark === '{' && isUnopened && standsForKey(text, at - 1, depth)) return endOfTextBefore(text, at - 1);
    else if (mark === '{' || mark === '[') depth++;
    else if (mark === ']' && depth === 0 && endOfMatch(REST_OF_BATCH, text, at) > 0) return -1;
    else if (mark === ']' && depth === 0 && endOfMatch(NEXT_LIST, text, at) > 0) return NEXT_LIST.lastIndex;
    else if (mark !== ',') depth = Math.max(depth - 1, 0);
    else if (depth === 0) return at;
  }
  return -1;
}

/**
 * An item that is not closed must not swallow the next. A brace inside it opens that one if it shows two of three
 * signs: the item's own margin, the item's own first key, and a place at which a key should stand.
 */
function opensNextItem(text: string, brace: number, depth: number, margin: string | undefined, head: string): boolean {
  const hasMargin = margin !== undefined && text.endsWith(margin, brace);
  const hasKey = text.startsWith(head, brace);
  const isMisplaced = standsForKey(text, brace, depth);
  return hasMargin ? hasKey || isMisplaced : hasKey && isMisplaced;
}

function standsForKey(text: string, brace: number, depth: number): boolean {
  return depth === 1 && text[endOfTextBefore(text, brace) - 1] !== ':';
}

function endOfTextBefore(text: string, offset: number): number {
  let end = offset;
  while (/\s/.test(text.charAt(end - 1))) end--;
  return end;
}

/** The last item comes with the end of the list, so it is parsed as a list of its own. */
function readItem(item: string, base: number, opening: string): SourceRecord[] {
  const ending = beforeNextList(item);
  if (ending) return readItem(ending, base, opening);
  const isLast = !item.endsWith(',');
  const values = isLast ? parseValues(opening + item, base - opening.length) : parseValues(item.slice(0, -1), base);
  if (Array.isArray(values)) {
    const entries = isLast ? values.flatMap((value) => (value.get('requests') ?? value).children) : values;
    return recordsOfAll(entries, { inDataset: true });
  }
  // The last entries may only lack a comma between them, as any others may.
  const last = isLast ? startOfLastValue(item) : 0;
  if (last > 0)
    return [...readItem(`${item.slice(0, last)},`, base, opening), ...readItem(item.slice(last), base + last, opening)];
  const start = base + item.length - item.trimStart().length;
  return item.trim() ? [{ range: { start, end: base + item.trimEnd().length }, problem: values }] : [];
}

/** Among values that follow one another with no comma between them. 0 if there is only one. */
function startOfLastValue(text: string): number {
  let start = endOfMatch(NEXT_VALUE, text, 0);
  const first = start;
  for (let end, next; (end = endOfValue(text, start)) > 0 && (next = endOfMatch(NEXT_VALUE, text, end)) > 0;)
    start = next;
  return start > first ? start : 0;
}

/** Nothing unless the item ends with the start of another list. */
function beforeNextList(item: string): string | undefined {
  return item.endsWith('[') ? UP_TO_NEXT_LIST.exec(item)?.[0] : undefined;
}

/** On one line, an entry that lacks several brackets or a quote takes in the next ones, which are then read apart. */
function readEntries(item: string, base: number, opening: string): SourceRecord[] {
  const whole = readItem(item, base, opening);
  if (whole.length !== 1 || whole[0]!.range instanceof JsonNode) return whole;
  const starts = entryStartsIn(item, opening);
  const apart = starts.flatMap((start, index) =>
    readItem(item.slice(start, starts[index + 1]).trimEnd(), base + start, opening),
  );
  return holdsBody(apart) ? apart : whole;
}

/** Where a broken item opens again as it did at first, but for a whole value that is no request, such as a message. */
function entryStartsIn(item: string, opening: string): number[] {
  ITEM_OPENING.lastIndex = 0;
  const [, , head] = ITEM_OPENING.exec(item) ?? [];
  if (!head) return [];
  const starts: number[] = [];
  for (let start = item.indexOf(head), next; start >= 0; start = next) {
    next = item.indexOf(head, start + 1);
    const text = item.slice(start, next < 0 ? undefined : next);
    const end = endOfValue(text, 0);
    if (starts.length === 0 || end < 0 || holdsBody(readItem(`${text.slice(0, end)},`, 0, opening))) starts.push(start);
  }
  return starts;
}

function judge(seen: SourceRecord[][], isAll: boolean): boolean | undefined {
  const records = seen.at(-1) ?? [];
  if (holdsBody(records)) return true;
  // A list of messages or of tools is one request.
  const isPart = records.some(({ range }) => range instanceof JsonNode && (isMessage(range) || isTool(range)));
  return isAll || isPart ? false : undefined;
}

function cutEntry(text: string, entry: Range): Range[] | undefined {
  let start = OPENING.exec(text)![0].length;
  for (let end; (end = endOfItem(text, start)) >= 0 && end <= entry.start;) start = end;
  return cutItem(text, entry, start) ?? jsonSyntax.cutEntry(text, entry);
}

/** A list of requests or examples, or a batch of them. It is never held as one tree, which would take 50 times its size. */
export const jsonList: Source = { syntax: { ...jsonSyntax, cutEntry }, read };

function read(file: SourceFile): Contents | undefined {
  const opening = file.mayBeJson() ? OPENING.exec(file.head())?.[0] : undefined;
  if (!opening) return undefined;
  const framing: Framing = {
    noun: 'Entry',
    opening,
    endOf: endOfItem,
    read: (item, base) => readEntries(item, base, opening),
    faultOfLast: (item) => (item.endsWith(',') || beforeNextList(item) || !item.trim() ? CUT_OFF : undefined),
  };
  return sample(file, framing, judge);
}
