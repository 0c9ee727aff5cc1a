import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** Data flows one way: a folder may import only from those listed for it. */
const MAY_IMPORT = {
  tokenizer: [],
  python: ['tokenizer'],
  request: ['python'],
  layout: ['tokenizer', 'python', 'request'],
  models: ['tokenizer', 'layout'],
  count: ['tokenizer', 'python', 'request', 'layout', 'models'],
  endpoint: ['tokenizer', 'request', 'models', 'count'],
  cli: ['layout', 'models', 'count', 'endpoint'],
  panel: ['count'],
  editor: ['tokenizer', 'models', 'count', 'endpoint', 'panel'],
};

const flow = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const others = Object.keys(MAY_IMPORT).filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${others.join('|')})/`, message: 'This goes against the one-way flow.' }];
  const paths = folder === 'editor' ? [] : [{ name: 'vscode', message: 'Only src/editor knows the editor.' }];
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns, paths }] } };
});

export default defineConfig(
  { ignores: ['dist', '.vscode-test'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: { process: 'readonly', console: 'readonly' } } },
  {
    files: ['src/**'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  flow,
);
