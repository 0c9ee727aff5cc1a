/** A whole number with commas. Intl is avoided because starting it slows the command line. */
export function formatCount(count: number): string {
  let text = String(count);
  if (!Number.isSafeInteger(count)) return text;
  const firstDigit = count < 0 ? 1 : 0;
  for (let at = text.length - 3; at > firstDigit; at -= 3) text = `${text.slice(0, at)},${text.slice(at)}`;
  return text;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The start of a text, on one line and without control characters. */
export function preview(text: string, length: number): string {
  const line = text
    .slice(0, length * 4)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  const cut = line.length > length || text.length > length * 4;
  return (cut ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line).toWellFormed();
}

/** A copy to keep. A slice of a text, or anything joined from one, holds all of that text in memory. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** The name of the file or folder that a path ends in, with either system's slashes. */
export function lastNameIn(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? '';
}
