import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { beforeAll, describe, expect, it } from 'vitest';
import { statusOf } from '../support/counting';
import { CHAT } from '../support/dialects';
import { ROOT } from '../support/paths';
import { npm } from '../support/process';
import { folderWith } from '../support/scratch';
import { tinyModel } from '../support/tiny-model';

describe('the packed package, installed elsewhere', () => {
  const USE = `
    const failure = (error) => [error instanceof PromptscaleError, error.code];
    Promise.all([
      count('Hello, world', { model: 'o200k_base' }),
      count(${JSON.stringify(CHAT)}),
      count('{"messages": []}'),
      count('x', { model: 'no such model' }).catch(failure),
      count({ messages: [{ role: 'user', content: 5 }] }).catch(failure),
    ]).then((results) => console.log(JSON.stringify(results)));`;
  const project = folderWith({
    'package.json': '{"private": true}',
    'use.mjs': `import { count, PromptscaleError } from 'promptscale';${USE}`,
    'use.cjs': `const { count, PromptscaleError } = require('promptscale');${USE}`,
    'right.mts': `import { count, type CountResult } from 'promptscale';
      const result: CountResult = await count({ messages: [] }, { model: 'gpt-5' });
      export const tokens: number = result.tokens;`,
    'wrong.cts': `import { count } from 'promptscale';
      // @ts-expect-error A number is neither a text nor a body.
      void count(5);`,
  });
  const run = (command, args) => execFileSync(command, args, { cwd: project, encoding: 'utf8' });

  beforeAll(() => {
    const [{ filename }] = JSON.parse(
      npm(['pack', '--ignore-scripts', '--json', '--pack-destination', project], { cwd: ROOT }),
    );
    npm(['install', '--offline', '--no-audit', '--no-fund', `./${filename}`], { cwd: project });
  });

  it.each(['use.mjs', 'use.cjs'])('counts a text and a body from %s', (script) => {
    const { tokens, breakdown } = statusOf(CHAT).summary;
    expect(JSON.parse(run(process.execPath, [script]))).toMatchObject([
      { model: 'o200k_base', kind: 'text', exact: true, basis: 'exact', tokens: 3 },
      { kind: 'request', exact: true, tokens, breakdown },
      { kind: 'text', tokens: 5 },
      [true, 'unknown-model'],
      [true, 'bad-request'],
    ]);
  });

  it('has its command', () => {
    const command = ['exec', '--offline', '--', 'promptscale', 'count', '-'];
    expect(npm(command, { cwd: project, input: 'Hello, world' })).toBe('-: 3 tokens · Inkling\n');
  });

  it('exports no more than that', () => {
    expect(run(process.execPath, ['-p', 'Object.keys(require("promptscale")).join()']).trim()).toBe(
      'PromptscaleError,count',
    );
  });

  it('has types', () => {
    const options = '--noEmit --strict --module nodenext --target es2022 --lib es2022'.split(' ');
    expect(
      run(process.execPath, [
        join(ROOT, 'node_modules/typescript-native/bin/tsc'),
        ...options,
        'right.mts',
        'wrong.cts',
      ]),
    ).toBe('');
  });
});

it("the core bundles for a browser, and counts with none of Node's globals", async () => {
  const modules = readdirSync(join(ROOT, 'src/core'), { recursive: true }).filter((path) => path.endsWith('.ts'));
  const contents = `
    ${modules.map((path) => `export * from ${JSON.stringify(`./${path}`)};`).join('\n')}
    export { Document } from './document/document';`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: join(ROOT, 'src/core') },
    bundle: true,
    write: false,
    platform: 'browser',
    mainFields: ['module', 'main'],
    globalName: 'core',
    logLevel: 'silent',
  });
  const core = runInNewContext(`${outputFiles[0].text}; core`, {
    TextEncoder,
    TextDecoder,
    atob,
    btoa,
    performance,
    URL,
  });
  const tokenizer = new core.CompiledTokenizer(
    core.compileTokenizerJson(JSON.parse(tinyModel()['tokenizer.json'])),
    [],
  );
  const loader = { load: () => ({ tokenizer, format: core.inkling, caveats: [], notes: [] }) };
  const registry = new core.Registry(new Map(), {});
  const chooser = new core.Chooser(loader, registry, { chosen: registry.named('inkling') });
  expect(new core.Document(new core.SourceFile('a', 'Hello', 'text'), chooser).status().summary.tokens).toBe(5);
  expect(
    new core.Document(new core.SourceFile('b', JSON.stringify(CHAT), 'json'), chooser).status().summary.breakdown
      .images,
  ).toBe(2);
});
