import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { DIST, hasShared, ROOT, sharedModel } from '../support/paths';
import { folderWith } from '../support/scratch';
import { textOf } from './inputs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function medianMs(runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return median(times);
}

const figure = (value) =>
  value >= 100 ? Math.round(value).toLocaleString('en-US') : value.toPrecision(value >= 10 ? 3 : 2);

export function heading(title, first, second) {
  console.log(`\n## ${title}\n\n| | ${first} | ${second} | Ratio | Target |\n| --- | --: | --: | --: | --- |`);
}

/** Prints two figures and their ratio: second to first against `atLeast`, first to second against `atMost` (0 for no target). */
export function row(name, first, second, { atLeast = undefined, atMost = undefined, unit = 'ms' } = {}) {
  const ratio = atMost === undefined ? second / first : first / second;
  const missed = ratio < atLeast || (atMost && ratio > atMost);
  const target = atLeast ? `at least ${atLeast}×` : atMost ? `at most ${atMost}×` : '';
  console.log(
    `| ${name} | ${figure(first)} ${unit} | ${figure(second)} ${unit} | ${figure(ratio)}× | ${target}${missed ? ', **missed**' : ''} |`,
  );
}

export function expectSame(name, ours, theirs) {
  if (ours !== theirs) throw new Error(`${name}: ${ours} tokens against the peer's ${theirs}`);
}

/** The folders of these models; none, and a line that says so, if ../shared is absent. */
export function sharedModels(...names) {
  if (!hasShared) console.log(`| ${names.join(', ')}: skipped, ../shared is absent | | | | |`);
  return hasShared ? names.map((name) => [name.replace('stand-in/', ''), sharedModel(name)]) : [];
}

const bundles = {};

/** A script of this folder as plain JavaScript, so that no loader's work is timed. */
export function bundled(name) {
  if (!bundles[name]) {
    bundles[name] = join(folderWith(), `${name}.js`);
    const external = ['gpt-tokenizer/*'];
    buildSync({
      entryPoints: [join(__dirname, 'scripts', `${name}.ts`)],
      outfile: bundles[name],
      bundle: true,
      minifySyntax: true,
      platform: 'node',
      target: 'node20',
      mainFields: ['module', 'main'],
      external,
    });
  }
  return bundles[name];
}

export function node(...args) {
  const env = { ...process.env, NODE_PATH: join(ROOT, 'node_modules'), PROMPTSCALE_DIST: DIST };
  return execFileSync(process.execPath, args, {
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

export const fileWith = (text, name = 'input.txt') => join(folderWith({ [name]: text }), name);
export const fileOf = (kind, bytes) => fileWith(textOf(kind, bytes));

/** The medians of what a script prints as JSON over some fresh processes. */
export function fresh(runs, script, ...args) {
  const results = Array.from({ length: runs }, () => JSON.parse(node('--expose-gc', bundled(script), ...args)));
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((result) => result[key]))]));
}
