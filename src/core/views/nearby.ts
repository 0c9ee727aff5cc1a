import { holdsRequests } from '../count/report';
import type { RequestSize } from '../document/counter';
import type { Document } from '../document/document';
import { countUpTo } from '../text/change';
import type { Position } from '../text/source-text';

/** A request to choose from a list. */
export interface NearbyRequest extends Pick<RequestSize, 'label' | 'tokens' | 'basis'> {
  at: Position;
}

const MAX_LISTED = 1000;

/** A document's requests: the one at an offset, those before it from the nearest, and then those after it. */
export function requestsNear(document: Document, offset: number): NearbyRequest[] {
  const { summary, error } = document.status();
  if (error || !holdsRequests(summary)) return [];
  const { text, session, counter } = document;
  const sizes = counter!.sizes();
  const upToHere = session?.turnAt(offset).number ?? Math.max(countUpTo(sizes, offset), 1);
  return [...sizes.slice(0, upToHere).reverse(), ...sizes.slice(upToHere)]
    .slice(0, MAX_LISTED)
    .map(({ label, tokens, basis, start }) => ({ label, tokens, basis, at: text.positionAt(start) }));
}
