import js from '@eslint/js';
import { importX } from 'eslint-plugin-import-x';
import { defineConfig } from 'eslint/config';
import { builtinModules } from 'node:module';
import typescript from 'typescript-eslint';

/** Data flows one way: a step of the core imports only from those before it. */
const STEPS = [
  'text',
  'json',
  'tokenizer',
  'template',
  'request',
  'sources',
  'models',
  'count',
  'sessions',
  'document',
  'views',
  'budgets',
];

/** What each folder may import. The front ends reach `core` and `node` only through `index.ts`. */
const MAY_IMPORT = {
  core: [],
  node: ['core'],
  worker: ['core', 'node'],
  panel: ['core', 'worker'],
  endpoint: ['index.ts'],
  provider: ['index.ts', 'endpoint'],
  cli: ['index.ts', 'endpoint'],
  editor: ['index.ts', 'endpoint', 'provider', 'worker', 'panel'],
};

const zones = [
  ...STEPS.slice(0, -1).map((step, index) => ({
    target: `src/core/${step}`,
    from: STEPS.slice(index + 1).map((later) => `src/core/${later}`),
  })),
  ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
    target: `src/${folder}`,
    from: 'src',
    except: [folder, ...allowed],
  })),
];

const EXTENSIONS = ['.ts', '.tsx'];

export default defineConfig(
  { ignores: ['dist', '.vscode-test'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: { process: 'readonly', console: 'readonly' } } },
  {
    files: ['src/**'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { 'import-x': importX },
    settings: { 'import-x/extensions': EXTENSIONS, 'import-x/resolver': { node: { extensions: EXTENSIONS } } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
    },
  },
  { files: ['src/**'], ignores: ['src/editor/**'], rules: { 'no-restricted-imports': ['error', 'vscode'] } },
  {
    // These also run in a browser.
    files: ['src/core/**', 'src/panel/**'],
    rules: {
      'no-restricted-imports': ['error', { paths: ['vscode', ...builtinModules], patterns: ['node:*'] }],
      'no-restricted-globals': ['error', 'Buffer', 'process', '__dirname', 'setImmediate'],
    },
  },
);
