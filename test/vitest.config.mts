import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { Order } from './support/order';

const root = join(import.meta.dirname, '..');

/**
 * Vitest looks an imported name up at each use, which slows inner loops down. The source has no circles of
 * imports and exports no variables, so a name can be looked up once.
 */
const importOnce = {
  name: 'import-once',
  transform(code, path) {
    if (!path.includes('/src/') || path.includes('/node_modules/')) return undefined;
    const asConstants = (_, names, from) => `const ${names.replaceAll(' as ', ': ')} = await import(${from});`;
    return { code: code.replace(/^import (\{[^}]*\}) from ("\..*");/gm, asConstants), map: null };
  },
};

/** With every core busy, V8's work in the background is not free. These have it collect and compile less. */
const LEAN_WORKER = [
  '--single-threaded-gc',
  '--min-semi-space-size=32',
  '--initial-old-space-size=1024',
  '--max-inlined-bytecode-size-cumulative=300',
];

export default defineConfig({
  test: {
    root,
    reporters: ['default'],
    // The default leaves a core idle. Each worker of the editor tests has an editor of its own.
    maxWorkers: Math.min(availableParallelism(), 4),
    // A worker's process serves one file after another, with the modules and models that it has loaded.
    poolOptions: { forks: { isolate: false, execArgv: LEAN_WORKER } },
    sequence: { sequencer: Order },
    projects: [
      {
        plugins: [importOnce],
        test: {
          name: 'unit',
          root,
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/**'],
          globalSetup: 'test/support/scratch.ts',
          restoreMocks: true,
          unstubEnvs: true,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        plugins: [importOnce],
        test: {
          name: 'editor',
          sequence: { groupOrder: 1 },
          root,
          include: ['test/editor/*.test.ts'],
          globalSetup: ['test/support/scratch.ts', 'test/editor/support/setup.ts'],
          expect: { poll: { timeout: 30_000, interval: 40 } },
          testTimeout: 600_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
