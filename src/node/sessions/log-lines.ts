import { openBytes } from '../files/bytes';
import { LINE_FEED, MAX_FILE_BYTES, tooLarge } from '../files/read-text';

/** A block is searched several times, so it should stay in the processor's cache. */
const BLOCK = 256 << 10;

/** Every log is read into this, since fresh memory for each would take longer than the reading. */
const shared = Buffer.allocUnsafeSlow(BLOCK);

/** A file's bytes in stretches of whole lines, each of which holds until the next is asked for. */
export function* stretchesOfBytes(path: string): Generator<Buffer, void, void> {
  const bytes = openBytes(path);
  try {
    let block = shared;
    for (let kept = 0; ;) {
      const filled = kept + bytes.read(block, kept);
      if (filled < block.length) return yield block.subarray(0, filled);
      const end = block.lastIndexOf(LINE_FEED) + 1;
      if (end > 0) yield block.subarray(0, end);
      kept = filled - end;
      if (kept > MAX_FILE_BYTES) throw tooLarge('A line');
      const next = end > 0 ? block : Buffer.allocUnsafeSlow(kept * 2);
      block.copy(next, 0, end);
      block = next;
    }
  } finally {
    bytes.close();
  }
}

/** Those of some texts that a file has on any of its lines. */
export function mentionedIn(path: string, texts: string[]): string[] {
  const found = new Set<string>();
  for (const stretch of stretchesOfBytes(path)) for (const text of texts) if (stretch.includes(text)) found.add(text);
  return [...found];
}

/** An ASCII text to look for, and the part of it that is searched for first. */
export interface Sign {
  text: string;
  part: Buffer;
  offset: number;
}

/** Node finds a text several times faster if it has under eight bytes and starts with a rare one, which a quote is not. */
export function signOf(text: string): Sign {
  const offset = Math.max(text.search(/[A-Z_]/), 1);
  return { text, part: Buffer.from(text.slice(offset, offset + 7)), offset };
}

/** Tells whether a line holds any of some signs. It must be asked of a stretch's lines in their order. */
export function searchIn(stretch: Buffer, signs: Sign[]): (start: number, end: number) => boolean {
  const next = signs.map(() => -1);
  return (start, end) =>
    signs.some((sign, index) => {
      if (next[index]! < start) next[index] = indexOf(sign, stretch, start);
      return next[index]! < end;
    });
}

function indexOf({ text, part, offset }: Sign, bytes: Buffer, from: number): number {
  for (let at = from + offset; (at = bytes.indexOf(part, at)) >= 0; at++) {
    let same = 0;
    while (same < text.length && bytes[at - offset + same] === text.charCodeAt(same)) same++;
    if (same === text.length) return at - offset;
  }
  return Infinity;
}
