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
  'context',
];

/** What each folder may import. */
const BELOW = ['core', 'node', 'service'];
const MAY_IMPORT = {
  core: [],
  node: ['core'],
  service: ['core', 'node'],
  worker: BELOW,
  panel: ['core', 'service'],
  endpoint: BELOW,
  provider: [...BELOW, 'endpoint'],
  cli: [...BELOW, 'endpoint'],
  editor: [...BELOW, 'endpoint', 'provider', 'worker', 'panel'],
};

/** Front ends count only through the service. Of what it runs on, they may import types alone. */
const BEHIND_THE_SERVICE = {
  regex:
    '/(core/(tokenizer|template|request|sessions|document|count/(?!report|rows)|budgets/judge|context/(?!report|wording))|node/models/loader|service/(?!service|settings))',
  allowTypeImports: true,
  message: 'Ask the service.',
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
    // No rule reads doc comments, and the libraries' declarations are mostly those.
    languageOptions: { parserOptions: { projectService: true, jsDocParsingMode: 'none' } },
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
    files: ['src/{cli,editor,endpoint,panel,provider,worker}/**', 'src/index.ts'],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [BEHIND_THE_SERVICE] }] },
  },
  {
    // These also run in a browser.
    files: ['src/core/**', 'src/panel/**'],
    rules: {
      'no-restricted-imports': ['error', { paths: ['vscode', ...builtinModules], patterns: ['node:*'] }],
      'no-restricted-globals': ['error', 'Buffer', 'process', '__dirname', 'setImmediate'],
    },
  },
);
