/** Marks, Hangul letters and surrogates: all that can combine with the character before it. */
const COMBINING = '\\p{M}\\u1160-\\u11ff';
const UNSTABLE = new RegExp(`[${COMBINING}\\p{Cs}\\u{10000}-\\u{10ffff}]`, 'u');
const CLUSTER = new RegExp(`[^][${COMBINING}]{0,64}`, 'gu');

/** Whether NFC leaves the characters around `index` as they are, whatever else the text holds. */
export function isStableAround(text: string, index: number): boolean {
  const around = text.slice(index - 1, index + 2);
  return !UNSTABLE.test(around) && around.normalize() === around;
}

/** Turns `ends[first…]`, offsets into the NFC form of `text` plus `base`, into offsets into `text`. */
export function restoreOffsets(text: string, base: number, ends: number[], first: number): void {
  let token = first;
  let normalizedEnd = base;
  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    normalizedEnd += cluster.normalize().length;
    while (token < ends.length && ends[token]! <= normalizedEnd) ends[token++] = base + index + cluster.length;
  }
  ends.fill(base + text.length, Math.min(token, ends.length - 1));
}
