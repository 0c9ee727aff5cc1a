import { beforeAll, describe, expect, it } from 'vitest';
import { compareRequests } from '../../../src/core/sessions/compare';
import { readableText } from '../../../src/core/sessions/readable';
import { textOf } from '../../../src/core/template/python/traced';
import { open } from '../../support/counting';
import { sharedModel } from '../../support/paths';
import { assistant, image, pngUrl, randomFrom, tool, user } from '../../support/samples';
import { describeShared } from '../../support/shared';
import { stockStore } from '../../support/vocabularies';

const counted = (body, model = undefined) => open(body, { model }).requestAt(0);
const compare = (a, b, model = undefined) => compareRequests(counted(a, model), counted(b, model));

/** A fresh layout with an item for each token. */
function tokensOf({ prompt, choice }) {
  return prompt.passages.flat().flatMap((piece) => {
    if (!('text' in piece)) return Array(Math.max(piece.tokens, 0)).fill(`${piece.tokens} ${piece.caption}`);
    const text = textOf(piece.text);
    return choice.tokenizer
      .ends(text, { plain: piece.plain })
      .map((end, index, ends) => text.slice(ends[index - 1] ?? 0, end));
  });
}

function expectEditsToBeFound(model) {
  const random = randomFrom(17);
  let unique = 0;
  const words = () =>
    `${Array.from({ length: 1 + random(12) }, () => ['the', 'café', '東京', '12345', '\n-', 'x_y'][random(6)]).join(' ')} ${unique++}`;
  const edited = (text) => {
    const at = random(text.length);
    return `${text.slice(0, at)}Z${text.slice(at + random(2))}`;
  };
  for (let run = 0; run < 80; run++) {
    const a = {
      system: words(),
      tools: ['a', 'b', 'c', 'd'].map((name) => tool(name, words())),
      messages: Array.from({ length: 7 }, (_, index) => (index % 2 ? assistant : user)(words())),
    };
    const b = structuredClone(a);
    const [t, m] = [random(3), random(5)];
    const edits = [
      ['system', 'edited', () => (b.system = edited(b.system))],
      [`tools[${t}]`, 'edited', () => (b.tools[t].function.description = edited(b.tools[t].function.description))],
      [`tools[${t}]`, 'removed', () => b.tools.splice(t, 1)],
      [`tools[${t}]`, 'reordered', () => b.tools.push(...b.tools.splice(t, 1))],
      [`tools[${t}]`, 'appended', () => b.tools.splice(t, 0, tool('e'))],
      [`messages[${m}]`, 'edited', () => (b.messages[m].content = edited(b.messages[m].content))],
      [`messages[${m}]`, 'removed', () => b.messages.splice(m, 2)],
      [`messages[${m}]`, 'reordered', () => ([b.messages[m], b.messages[m + 2]] = [b.messages[m + 2], b.messages[m]])],
      ['messages[5]', 'removed', () => b.messages.splice(5)],
      ['messages[7]', 'appended', () => b.messages.push(assistant(words()), user(words()))],
      ['tool_choice', 'setting', () => (b.tool_choice = 'required')],
    ];
    const [path, kind, edit] = edits[random(edits.length)];
    edit();
    const [before, after] = [a, b].map((body) => tokensOf(counted(body, model)));
    const differs = before.findIndex((token, index) => token !== after[index]);
    expect(compare(a, b, model)).toMatchObject({
      first: { path, kind },
      shared: differs < 0 ? before.length : differs,
    });
  }
}

describe('after any edit, first names the edited part and shared is the common prefix', () => {
  it.each(['inkling', 'gpt-5'])('%s', expectEditsToBeFound);
  describeShared('with other models', () => {
    beforeAll(() => void stockStore(undefined, ['claude-v3']));
    it.each(['claude-sonnet-4-6', sharedModel('deepseek-v4'), sharedModel('stand-in/qwen3')])(
      '%s',
      expectEditsToBeFound,
    );

    it('takes the tools and the system text in the order of the model', () => {
      const [a, b] = ['one', 'two'].map((text) => ({
        system: text,
        tools: [tool('read', text)],
        messages: [user('Hi')],
      }));
      expect(['claude-sonnet-4-6', 'gpt-5'].map((model) => compare(a, b, model).first.path)).toEqual([
        'tools[0]',
        'system',
      ]);
    });

    it("gives Claude's documented causes", () => {
      const body = { model: 'claude-haiku-4-5', tools: [tool('read')], messages: [user('Hi')] };
      const codes = (a, b) => compare(a, b).causes.map(({ code }) => code);
      expect(codes(body, { ...body, tools: [] })).toEqual(['tools', 'no-mark', 'too-short']);
      const long = { ...body, cache_control: { type: 'ephemeral' }, system: 'word '.repeat(5000) };
      expect(codes(long, long)).toEqual([]);
      const thinking = (budget_tokens) => ({ ...long, thinking: { type: 'enabled', budget_tokens } });
      expect(compare(thinking(2000), thinking(3000)).causes).toEqual([
        { code: 'setting', message: 'A change of thinking loses the cached messages.' },
      ]);
    });
  });
});

it('finds no difference in cache marks, in how a text is written, or in sampling', () => {
  const marked = user([{ type: 'text', text: 'Hi', cache_control: { type: 'ephemeral' } }]);
  const { first, shared, tokens } = compare({ messages: [user('Hi')] }, { temperature: 1, messages: [marked] });
  expect([first, shared]).toEqual([undefined, tokens[0]]);
});

it('shares nothing between models', () => {
  const [a, b] = ['gpt-5', 'gpt-5-mini'].map((model) => ({ model, messages: [user('Hi')] }));
  expect(compare(a, b)).toMatchObject({
    shared: 0,
    first: { path: 'model', change: 'setting: "gpt-5" → "gpt-5-mini"' },
  });
});

it('shares an image that stays, and stops at one that changes', () => {
  const body = (padding, last) => ({
    messages: [
      user('Look'),
      assistant('Yes'),
      user([image(pngUrl(280, 280, padding)), { type: 'text', text: 'this' }]),
      assistant('A cat'),
      user(last),
    ],
  });
  const same = compare(body(0, 'Why?'), body(0, 'How?'));
  expect(same.shared).toBeGreaterThan(same.tokens[0] - 10);
  const other = compare(body(0, 'Why?'), body(9, 'Why?'));
  expect(other.first.path).toBe('messages[2]');
  expect(other.shared).toBeLessThan(same.shared - 100);
});

it('places a change in both sources, and spells out white space', () => {
  const [a, b] = ['one\ntwo', 'one\r\ntwo'].map((text) => JSON.stringify({ messages: [user('Hi'), assistant(text)] }));
  const { first } = compare(a, ` ${b}`);
  expect(first.change).toBe(String.raw`edited: "one\ntwo" → "one\r\ntwo"`);
  expect([a.slice(first.a.start, first.a.end), ` ${b}`.slice(first.b.start, first.b.end)]).toEqual([
    String.raw`"one\ntwo"`,
    String.raw`"one\r\ntwo"`,
  ]);
});

it('writes a request out with real line breaks', () => {
  const call = { type: 'tool_use', id: 't', name: 'write', input: { text: 'a\nb' } };
  expect(readableText(counted({ model: 'inkling', system: 'One\nTwo', messages: [assistant([call])] }).request)).toBe(
    'model: inkling\n\n━━ system ━━\nOne\nTwo\n\n━━ assistant ━━\n── call to write ──\ntype: tool_use\nid: t\nname: write\ninput:\n  text: a\n    b\n',
  );
});
