import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { datasetOf } from '../../../src/core/views/dataset';
import { open, statusOf, tokensOf } from '../../support/counting';
import { promptscale } from '../../support/process';
import { assistant, user } from '../../support/samples';
import { folderWith } from '../../support/scratch';

const EXAMPLE = { messages: [user('A "quoted" ], { bracket'), assistant('Yes \\')] };
const LINE = JSON.stringify(EXAMPLE);
const EACH = tokensOf(LINE, { type: 'jsonl' });

const indented = (entry) => (entry === LINE ? JSON.stringify(EXAMPLE, null, 2) : entry).replace(/^/gm, '  ');
const FILES = {
  'JSON Lines': ['jsonl', (entries) => entries.join('\n')],
  'JSON Lines named .json': ['json', (entries) => entries.join('\r\n')],
  'a list, an entry to a line': ['json', (entries) => `[\n${entries.join(',\n')}\n]`],
  'an indented list': ['json', (entries) => `[\n${entries.map(indented).join(',\n')}\n]\n`],
  'a batch': ['json', (entries) => `{"requests": [\n${entries.join(',\n')}\n]}`],
};
const FAULTS = {
  'is other data': '{"message": "Hi"}',
  'is a number': '5',
  'has a number for a role': LINE.replace('"user"', '5'),
  'has a bad escape': LINE.replace('Yes', '\\q'),
  'lacks a comma': LINE.replace('},{', '}{'),
  'has a bracket too many': `${LINE}}`,
};

describe.each(Object.entries(FILES))('in %s', (_, [type, write]) => {
  it.each(Object.entries(FAULTS))('an entry that %s is left out, wherever it is', (fault, entry) => {
    for (const at of fault === 'is a number' ? [2] : [0, 1, 3]) {
      const text = write([LINE, LINE, LINE].toSpliced(at, 0, entry));
      const { summary, problems } = statusOf(text, { type });
      expect(summary, text).toMatchObject({ tokens: 3 * EACH, requests: 3, leftOut: 1, basis: 'partial' });
      expect(problems[0].start).toBeGreaterThanOrEqual(text.indexOf(entry));
      expect(problems[0].end).toBeLessThanOrEqual(text.indexOf(entry) + entry.length + 4);
    }
  });

  it('a file that is cut off keeps its whole entries', () => {
    expect(statusOf(write([LINE, LINE, LINE]).slice(0, -30), { type }).summary).toMatchObject({
      tokens: 2 * EACH,
      leftOut: 1,
    });
  });

  it('a bad byte costs one entry', async () => {
    const entries = [LINE.replace('Yes', 'Sí'), LINE, LINE];
    const path = join(folderWith({ [`a.${type}`]: Buffer.from(write(entries), 'latin1') }), `a.${type}`);
    const { json, status } = await promptscale(['count', '--json', path]);
    expect([status, json()]).toMatchObject([
      2,
      [{ tokens: 2 * EACH, basis: 'partial', problems: [{ message: expect.stringContaining('UTF-8') }] }],
    ]);
  });
});

it('an entry of a list that lacks a bracket does not hide those after it', () => {
  const text = JSON.stringify([EXAMPLE, EXAMPLE, EXAMPLE], null, 2).replace('    ]\n', '');
  expect(statusOf(text).summary).toMatchObject({ tokens: 2 * EACH, leftOut: 1 });
});

it.each([
  ['ends in a string', `[\n  ${LINE.slice(0, 40)}\n  ${LINE},\n  ${LINE}\n]`],
  ['ends in a string, in a file with CRLF', `[\r\n${LINE.slice(0, 40)}\r\n${LINE},\r\n${LINE}\r\n]`],
  ['lacks its brace and comma', `[\n  ${LINE.slice(0, -1)}\n  ${LINE},\n  ${LINE}\n]`],
  ['lacks its brace, in a list on one line', `[${LINE.slice(0, -1)},${LINE},${LINE}]`],
  ['lacks its brace, and starts with another key', `[\n  {"id":1,${LINE.slice(1, -1)},\n  ${LINE},\n  ${LINE}\n]`],
  ['lacks the opening of its messages', `[\n  ${LINE.replace('[', '')},\n  ${LINE},\n  ${LINE}\n]`],
  ['lacks two brackets, in a list on one line', `[${LINE},${LINE.slice(0, -2)},${LINE}]`],
  ['lacks three brackets, in a batch on one line', `{"requests":[${LINE.slice(0, -3)}, ${LINE}, ${LINE}]}`],
  ['ends in a string, in a list on one line', `[${LINE.slice(0, 40)},${LINE},${LINE}]`],
  [
    'lacks two brackets, on one line whose messages open as its entries do',
    `[${LINE.slice(0, -2)},${LINE},${LINE}]`.replaceAll('{"', '{"id":1,"'),
  ],
])('an entry that %s is the only one left out', (_, text) => {
  expect(statusOf(text).summary).toMatchObject({ tokens: 2 * EACH, leftOut: 1 });
});

it('each broken entry of a list on one line is left out by itself', () => {
  const broken = LINE.slice(0, -2);
  const { summary } = statusOf(`[${[LINE, broken, broken, LINE, broken, LINE].join()}]`);
  expect(summary).toMatchObject({ tokens: 3 * EACH, requests: 3, leftOut: 3 });
});

it.each([
  ['lacks brackets', `[${[LINE, LINE.slice(0, -2), LINE, LINE, LINE].join()}]`, [1, 3, 4, 5]],
  ['has no comma after it', `[${LINE},${LINE} ${LINE},${LINE}]`, [1, 2, 3, 4]],
  ['has no comma after it, before the last', `[${LINE},${LINE}\n${LINE}\n]`, [1, 2, 3]],
  ['has no comma after it, before the last of a batch', `{"requests":[${LINE},${LINE} ${LINE}]}`, [1, 2, 3]],
  ['has two commas after it', `[${LINE},,${LINE}]`, [1, 2]],
  ['lacks its opening brace', `[${LINE},\n"id":2,${LINE.slice(1)},\n${LINE}]`, [1, 3]],
  ['is broken, below a comment', `// The {name} set:\n[${LINE},\n{"id":},\n${LINE}\n${LINE}]`, [1, 3, 4]],
  ['has no comma after it, before the last and a comment', `[${LINE},${LINE}\n${LINE}] // Done`, [1, 2, 3]],
  ['is broken, in a batch with more fields', `{"requests":[${LINE},\n{"id":},\n${LINE}],"id":1}`, [1, 3]],
  ['ends the first of two lists', `// Both\n[${LINE},${LINE}]\n[${LINE},${LINE}]`, [1, 2, 3, 4]],
  ['has a stray bracket after it', `[${LINE},\n${LINE}],\n${LINE},\n${LINE}]`, [1, 3, 4]],
  ['has a comment in place of its comma, before the last', `[${LINE},\n/* B */ ${LINE} // B\n${LINE}]`, [1, 2, 3]],
  ['ends a nested list with no comma after it', `[\n  [${LINE},${LINE}]\n  [${LINE}]\n]`, [1, 2, 3]],
  ['is broken, in the second of two lists', `[\n${LINE},\n${LINE}\n]\n[\n{"id":},\n${LINE}\n]`, [1, 2, 4]],
  ['ends the first of two batches', `{"requests":[\n${LINE}\n]}\n// Next\n{"requests":[\n${LINE}\n]}`, [1, 2]],
  ['is only a field', `[${LINE},\n"id":2,\n${LINE},\n${LINE}]`, [1, 3, 4]],
])('the entries after one that %s keep their numbers', (_, text, numbers) => {
  expect(Array.from(open(text).entries(), ({ label }) => label)).toEqual(numbers.map((number) => `Entry ${number}`));
});

it.each([
  ',}',
  ',"id":1}',
  '} // Done',
  ',} // Done',
  ',"id":1} /* Done */',
  ',"tags":["a","b"]}',
  ',"a\\"b" /* Its name */ :1}',
])('counts all of a batch that ends in %s', (end) => {
  expect(statusOf(`{"requests":[${LINE},${LINE}]${end}`).summary).toMatchObject({ tokens: 2 * EACH, leftOut: 0 });
});

it.each([
  ['a list', [EXAMPLE, EXAMPLE], { requests: [EXAMPLE, EXAMPLE] }],
  ['a batch', { requests: [EXAMPLE, EXAMPLE] }, [EXAMPLE, EXAMPLE]],
])('counts all of %s that is joined to the other kind', (_, ...values) => {
  const text = values.map((value) => JSON.stringify(value, null, 2)).join('\n');
  expect(statusOf(text).summary).toMatchObject({ tokens: 4 * EACH, leftOut: 0 });
});

it('says that a second list is cut off after its bracket', () => {
  expect(statusOf(`[${LINE},${LINE}] [`).summary).toMatchObject({ tokens: 2 * EACH, basis: 'partial' });
});

it('a whole entry is not cut where a value inside it opens as it does', () => {
  const entry = `{"id": 1, "meta":\n{"ids": [{"id": 2}]}, "metadata": {"id": 3}, ${LINE.slice(1)}`;
  expect(statusOf(`[\n${entry},\n${entry}\n]`).summary).toMatchObject({ tokens: 2 * EACH, leftOut: 0 });
});

it('counts a long list in a heap that could not hold it as a tree', async () => {
  const path = join(folderWith({ 'a.json': `[${Array(150_000).fill(LINE).join(',')}]` }), 'a.json');
  const { json } = await promptscale(['count', '--json', path], { nodeOptions: ['--max-old-space-size=100'] });
  expect(json()).toMatchObject([{ tokens: 150_000 * EACH }]);
});

it("marks a field of the dataset's own once, and names it", () => {
  const { summary, problems } = statusOf(`${JSON.stringify({ ...EXAMPLE, topic: 'On brackets' })}\n`.repeat(5), {
    type: 'jsonl',
  });
  expect([summary.caveats, problems]).toMatchObject([
    [{ message: expect.stringContaining('topic') }],
    [{ code: 'unread' }],
  ]);
});

it('lists the lines that are left out, and shows what the heaviest ask', () => {
  const long = JSON.stringify({
    messages: [
      { role: 'system', content: 'Rules' },
      user('The longest\nof them all, by far'),
      assistant('Quite so, and more'),
    ],
  });
  const text = [LINE, '{"messages": 5', '', long].join('\n');
  const { leftOut, heaviest } = datasetOf(open(text, { type: 'jsonl' }));
  expect(leftOut).toMatchObject([{ label: 'Line 2', preview: expect.stringMatching(/^Expected a comma/) }]);
  expect(heaviest[0]).toMatchObject({
    label: 'Line 4',
    preview: 'The longest of them all, by far',
    location: { file: 'file', start: text.indexOf(long) },
  });
});
