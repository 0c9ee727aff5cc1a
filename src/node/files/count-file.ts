import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { asLeftOut, countLine, outcomeOf } from '../../core/count/records';
import type { Chooser } from '../../core/count/chooser';
import { MAX_PROBLEMS, type Problem, type Summary } from '../../core/count/report';
import { Totals } from '../../core/count/totals';
import { Document } from '../../core/document/document';
import { PromptscaleError } from '../../core/errors';
import { ModelMissing } from '../../core/models/errors';
import { looksLikeRequest } from '../../core/request/bodies';
import { HEAD_LENGTH, isJsonLines, mayBeStructured } from '../../core/sources/detect';
import type { FileType } from '../../core/sources/file-type';
import { describeFileError } from '../file-system';
import { type Ensure, withModels } from '../models/ensure';
import { decoderFor, MAX_FILE_BYTES, tooLarge } from './decode';

const BLOCK = 1 << 20;

/** A problem by line and column, both from 1. It has neither if it is about the whole file. */
export interface Remark extends Pick<Problem, 'severity' | 'message'> {
  line?: number;
  column?: number;
}

export interface FileCount {
  summary?: Summary;
  error?: Remark;
  remarks: Remark[];
  binary?: boolean;
  /** Absent for a large JSON Lines file, which is streamed. */
  document?: Document;
}

export interface FileOptions {
  type: FileType;
  chooser: Chooser;
  ensure: Ensure;
}

/** Counts a file, given by its path or its descriptor. */
export async function countFile(source: string | number, options: FileOptions): Promise<FileCount> {
  let descriptor: number | undefined;
  try {
    descriptor = typeof source === 'number' ? source : openSync(source, 'r');
    return await countOpenFile(descriptor, options);
  } catch (error) {
    const isOurs = error instanceof PromptscaleError;
    if (!isOurs && !(error as NodeJS.ErrnoException).syscall) throw error;
    const message = isOurs ? error.message : `Cannot read the file: ${describeFileError(error)}.`;
    return { error: { severity: 'error', message }, remarks: [], binary: isOurs && error.code === 'binary-file' };
  } finally {
    if (descriptor !== undefined && descriptor !== source) closeSync(descriptor);
  }
}

async function countOpenFile(descriptor: number, options: FileOptions): Promise<FileCount> {
  const { type } = options;
  const { size } = fstatSync(descriptor);
  const head = readBlock(descriptor, size > 0 ? Math.min(size + 1, BLOCK) : BLOCK);
  const decode = decoderFor(head);
  const blocks = [head];
  const isWhole = head.length < BLOCK && (size === 0 || head.length <= size);
  if (isWhole) return countText(decode(head), options);

  const start = decoderFor(head)(head, true);
  // A first line too long for the first block can only be told by the file's type.
  const firstLineIsCut = type === 'jsonl' && !start.includes('\n') && looksLikeRequest(start);
  if (
    mayBeStructured(type, start.slice(0, HEAD_LENGTH)) &&
    type !== 'http' &&
    (firstLineIsCut || isJsonLines(type, start))
  ) {
    return countLines(linesOf(descriptor, head, decode), options);
  }

  if (size > MAX_FILE_BYTES) throw tooLarge('The file');
  for (let total = head.length; blocks.at(-1)!.length > 0; total += blocks.at(-1)!.length) {
    if (total > MAX_FILE_BYTES) throw tooLarge('The input');
    blocks.push(readBlock(descriptor, Math.max(size - total, BLOCK)));
  }
  return countText(decode(Buffer.concat(blocks)), options);
}

async function countText(text: string, { type, chooser, ensure }: FileOptions): Promise<FileCount> {
  const document = new Document(text, type, chooser);
  await withModels(ensure, () => {
    document.useModels(chooser);
    const { summary, missing } = document.status();
    if (!summary && missing[0]) throw new ModelMissing(missing[0]);
  });
  const { summary, error, problems } = document.status();
  const place = locator(text);
  return { summary, error: error && place(error), remarks: problems.slice(0, MAX_PROBLEMS).map(place), document };
}

async function countLines(lines: Iterable<string>, { chooser, ensure }: FileOptions): Promise<FileCount> {
  const totals = new Totals();
  const remarks: Remark[] = [];
  let number = 0;
  for (const line of lines) {
    number++;
    const counted = await withModels(ensure, () => countLine(line.trimEnd(), chooser));
    for (const { summary, problems } of counted.map(outcomeOf)) {
      totals.add(summary);
      for (const { severity, message, start } of problems.map(asLeftOut)) {
        if (remarks.length < MAX_PROBLEMS) remarks.push({ severity, message, line: number, column: start + 1 });
      }
    }
  }
  const summary = totals.summary();
  return { summary, error: summary ? undefined : remarks[0], remarks };
}

function* linesOf(descriptor: number, head: Buffer, decode: ReturnType<typeof decoderFor>): Generator<string> {
  let rest = '';
  let restBytes = 0;
  for (let block = head; block.length > 0; block = readBlock(descriptor, BLOCK)) {
    const lines = decode(block, true).split('\n');
    restBytes += Buffer.byteLength(lines[0]!);
    if (restBytes > MAX_FILE_BYTES) throw tooLarge('A line');
    lines[0] = rest + lines[0]!;
    if (lines.length > 1) restBytes = Buffer.byteLength(lines.at(-1)!);
    rest = lines.pop()!;
    yield* lines;
  }
  yield rest + decode();
}

/** Reads until the block is full or the input ends, since a pipe gives a little at a time. */
function readBlock(descriptor: number, length: number): Buffer {
  const block = Buffer.allocUnsafe(length);
  let filled = 0;
  for (let read = -1; read !== 0 && filled < length; filled += Math.max(read, 0)) {
    try {
      read = readSync(descriptor, block, filled, length - filled, null);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'EAGAIN' && code !== 'EOF') throw error;
      // A terminal or pipe in non-blocking mode has nothing yet; a closed Windows pipe says EOF.
      read = code === 'EOF' ? 0 : -1;
      if (read < 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
  return block.subarray(0, filled);
}

/** Turns offsets into lines and columns, quickly while they ascend. */
function locator(text: string): (problem: Problem) => Remark {
  let line = 1;
  let lineStart = 0;
  return ({ severity, message, start }) => {
    if (start < 0) return { severity, message };
    if (start < lineStart) [line, lineStart] = [1, 0];
    for (let end = text.indexOf('\n', lineStart); end >= 0 && end < start; end = text.indexOf('\n', lineStart))
      [line, lineStart] = [line + 1, end + 1];
    return { severity, message, line, column: start - lineStart + 1 };
  };
}
