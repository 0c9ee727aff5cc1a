import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const root = join(import.meta.dirname, '..');

export default defineConfig({
  test: {
    root,
    reporters: ['default'],
    projects: [
      {
        test: {
          name: 'unit',
          root,
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/**'],
          globalSetup: 'test/support/scratch.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'editor',
          root,
          include: ['test/editor/*.test.ts'],
          globalSetup: ['test/support/scratch.ts', 'test/editor/support/provision.ts'],
          poolOptions: { forks: { singleFork: true } },
          // The workbench sometimes drops a gesture on a busy machine. The report names a test that took two tries.
          retry: 1,
          expect: { poll: { timeout: 30_000, interval: 100 } },
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
