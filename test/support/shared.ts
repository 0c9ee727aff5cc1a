import { describe, it } from 'vitest';
import { hasShared } from './paths';

/** Tests that read ../shared. Without it they are skipped, and say so by name. */
export function describeShared(name, define) {
  if (hasShared) return describe(name, define);
  console.warn(`Skipped because ../shared is absent: ${name}`);
  it.skip(`${name} (needs ../shared)`);
}
