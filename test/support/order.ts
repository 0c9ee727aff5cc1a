import { BaseSequencer } from 'vitest/node';

const FIRST = [
  // These are long, and one that started last would leave the other workers idle.
  /\/test\/editor\/(soak|sessions|agreement|start|models)\./,
  // These start processes, which takes a worker longer the more models it has loaded.
  /\/test\/(cli|endpoint|hub|node|package|worker)\//,
];
/** The editor's window is of no use to the test after these. */
const LAST = [/\/test\/editor\/(restricted-mode|http)\./];

function rankOf({ moduleId }) {
  const isAmong = (patterns) => Number(patterns.some((pattern) => pattern.test(moduleId)));
  return isAmong(LAST) - isAmong(FIRST);
}

/** The order of test files that ends a run soonest. No test depends on it. */
export class Order extends BaseSequencer {
  override async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
