import { CLI } from '../support/paths';
import { folderWith } from '../support/scratch';
import { datasetOf, installedFiles, KINDS, LARGE, sizeOf } from './inputs';
import { bundled, expectSame, fileOf, fileWith, heading, medianMs, node, row, sharedModels } from './measure';

const totalOf = (output) =>
  output
    .trim()
    .split('\n')
    .reduce((sum, line) => sum + JSON.parse(line).tokens, 0);

async function compare(name, args, peerArgs, atLeast, runs = 3) {
  let mine, theirs;
  const time = await medianMs(5, () => (mine = node(CLI, 'count', '--json', ...args)));
  const peerTime = await medianMs(runs, () => (theirs = node(...peerArgs)));
  expectSame(name, totalOf(mine), Number(theirs));
  row(name, time, peerTime, { atLeast });
}

export async function commandLine() {
  const gpt = bundled('gpt-files');
  heading('`promptscale count`, the whole process', 'Promptscale', 'A script with the peer');
  for (const [kind, bytes] of [['english', 10_000], ...KINDS.map((kind) => [kind, LARGE])]) {
    const file = fileOf(kind, bytes);
    await compare(
      `${kind}, ${sizeOf(kind, bytes)}`,
      ['--text', '--model', 'o200k_base', file],
      [gpt, file],
      bytes === LARGE ? 3.5 : undefined,
    );
  }

  const sources = installedFiles(/\.[cm]?[jt]s$/)
    .filter((text) => text.length < 100_000 && !/[\0\ufeff\u0085]/.test(text))
    .slice(0, 5000);
  const folder = folderWith(Object.fromEntries(sources.map((text, index) => [`${index % 100}/${index}.ts`, text])));
  await compare(
    `${sources.length.toLocaleString('en-US')} source files`,
    ['--model', 'o200k_base', folder],
    [gpt, folder],
    4,
  );

  const dataset = datasetOf(100_000);
  const lines = fileWith(dataset, 'lines.jsonl');
  for (const [name, model] of sharedModels('mimo-v2.5')) {
    await compare(
      `100,000 JSON Lines requests, ${name}`,
      ['--model', model, lines],
      [bundled('library-lines'), model, lines],
      10,
      1,
    );
  }

  heading('Peak memory for JSON Lines', '400,000 requests', '100,000');
  const peak = (file) =>
    Number(node('--require', bundled('peak-memory'), CLI, 'count', '--json', file).trim().split('\n').at(-1));
  row('inkling', peak(fileWith(dataset.repeat(4), 'lines.jsonl')), peak(lines), { atMost: 1.2, unit: 'MB' });
}
