import type { ImageCharge } from '../../formats/prompt';
import { shrunk, type Size } from '../media';
import { COSTS, type Rules } from './rules';

const patchesIn = (side: number): number => Math.ceil(side / COSTS.patchSide);

export function imageCharge(given: Size, { image }: Rules): ImageCharge {
  const size = fitted(given, image);
  const [across, down] = [patchesIn(size.width), patchesIn(size.height)];
  const how = `${shrunk(given, size)}${across} × ${down} patches of ${COSTS.patchSide} pixels + ${COSTS.image}`;
  return { tokens: across * down + COSTS.image, how };
}

/** The largest size of the same shape that is within the limits. */
function fitted({ width, height }: Size, { longestSide, mostTokens }: Rules['image']): Size {
  const long = Math.max(width, height);
  const scaled = (to: number, side: number): number => Math.max(Math.round((side * to) / long), 1);
  let side = Math.min(long, longestSide);
  while (patchesIn(scaled(side, width)) * patchesIn(scaled(side, height)) > mostTokens) side--;
  return { width: scaled(side, width), height: scaled(side, height) };
}
