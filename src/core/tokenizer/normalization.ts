import type { Rewrite } from './engine/scheme';

/** Marks, Hangul letters and surrogates: all that can combine with the character before it. */
const COMBINING = '\\p{M}\\u1160-\\u11ff';
const UNSTABLE = new RegExp(`[${COMBINING}\\p{Cs}\\u{10000}-\\u{10ffff}]`, 'u');
/** All that NFC may change. It leaves alone a character below U+0300 that has no mark. */
const CLUSTER = new RegExp(`[^][${COMBINING}]{1,64}|[^\\0-\\u02ff]`, 'gu');

export const NFC: Rewrite = { apply: (text) => text.normalize(), restoreOffsets };

/** Whether NFC leaves the characters around `index` as they are, whatever else the text holds. */
export function isStableAround(text: string, index: number): boolean {
  const around = text.slice(index - 1, index + 2);
  return !UNSTABLE.test(around) && around.normalize() === around;
}

/** A token that ends inside a cluster that was changed ends after it. */
function restoreOffsets(text: string, base: number, ends: number[], first: number): void {
  let token = first;
  let lost = 0;
  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    const normal = cluster.normalize();
    if (normal === cluster) continue;
    const end = base + index + cluster.length;
    while (token < ends.length && ends[token]! + lost <= base + index) ends[token++]! += lost;
    lost += cluster.length - normal.length;
    while (token < ends.length && ends[token]! + lost <= end) ends[token++] = end;
  }
  for (; token < ends.length; token++) ends[token] = Math.min(ends[token]! + lost, base + text.length);
  if (token > first) ends[token - 1] = base + text.length;
}
