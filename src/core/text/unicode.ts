/** What Python's `str.isspace` accepts, for use inside a character class. */
export const PYTHON_SPACE = '\\t-\\r\\x1c- \\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

const SURROGATE = /[\ud800-\udfff]/;

export function isSurrogate(unit: number): boolean {
  return (unit & 0xf800) === 0xd800;
}

export function hasSurrogates(text: string): boolean {
  return SURROGATE.test(text);
}

export function countCodePoints(text: string): number {
  if (!hasSurrogates(text)) return text.length;
  let count = 0;
  for (let index = 0; index < text.length; index += widthAt(text, index)) count++;
  return count;
}

/** The offset `count` code points after `start`, or the end of the text. */
export function advance(text: string, start: number, count: number): number {
  if (!hasSurrogates(text.slice(start, start + count))) return Math.min(start + count, text.length);
  let index = start;
  for (let left = count; left > 0 && index < text.length; left--) index += widthAt(text, index);
  return index;
}

function widthAt(text: string, index: number): number {
  return text.codePointAt(index)! > 0xffff ? 2 : 1;
}
