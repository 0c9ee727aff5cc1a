import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { promptText } from '../../src/core/models/formats/prompt';
import { fileTypeOf } from '../../src/core/sources/file-type';
import { allRows, load, open, promptOf, rowsThatDoNotAddUp, sum, tokensOf } from '../support/counting';
import {
  ALL_MODELS,
  CHAT_MODELS,
  conformanceLines,
  conformancePath,
  readConformance,
  sharedModel,
} from '../support/paths';
import { assistant, user } from '../support/samples';
import { folderWith } from '../support/scratch';
import { describeShared } from '../support/shared';

/** Each folder, and the built-in Inkling, whose format is code and not the folder's template. */
const withBuiltIn = (names) => [
  ...names.map((name) => [name, name, sharedModel(name)]),
  ['built-in Inkling', 'inkling', 'thinkingmachines/Inkling'],
];

function expectLine(expected, model) {
  const document = open(readConformance('requests', `${expected.request}.json`), { model });
  const { summary, error } = document.status();
  if (expected.error) {
    expect(error?.message, expected.request).toContain(expected.error);
    expect(summary).toBeUndefined();
    return undefined;
  }
  expect(error, expected.request).toBeUndefined();
  expect(promptText(document.requestAt(0).prompt), expected.request).toBe(expected.prompt);
  expect(rowsThatDoNotAddUp(document.treeAt(0)), expected.request).toEqual([]);
  expect(document.treeAt(0).children.map(({ tokens }) => tokens)).toEqual(Object.values(summary.breakdown));
  return summary;
}

describeShared('conformance', () => {
  it.each(withBuiltIn(ALL_MODELS))('texts.jsonl on %s', (_, name, model) => {
    const { tokenizer } = load(model);
    expect(tokenizer.caveat).toBeUndefined();
    for (const { text, tokens } of conformanceLines('texts.jsonl')) {
      expect(tokenizer.count(text), text.slice(0, 60)).toBe(tokens[name]);
      expect(tokenizer.ends(text)).toHaveLength(tokens[name]);
      expect(tokensOf(text, { type: 'text', model })).toBe(tokens[name]);
    }
  });

  it.each(withBuiltIn(CHAT_MODELS))('expected prompts and counts on %s', (_, name, model) => {
    for (const expected of conformanceLines(`expected/${name}.jsonl`)) {
      const summary = expectLine(expected, model);
      if (summary)
        expect([summary.tokens, summary.breakdown.images], expected.request).toEqual([
          expected.tokens,
          expected.images,
        ]);
    }
  });

  it.each(withBuiltIn(CHAT_MODELS))('savings.json on %s', (_, name, model) => {
    const { request, saved } = JSON.parse(readConformance('savings.json'));
    const [system, messages, tools] = open(request, { model }).treeAt(0).children;
    expect(Math.abs(tools.children[1].tokens - saved[name]['tools[1]'])).toBeLessThanOrEqual(3);
    expect(
      Math.abs(sum(messages.children.slice(2, 4)) - saved[name]['messages[3] and messages[4]']),
    ).toBeLessThanOrEqual(6);

    // Without a system message some templates write one of their own, which changes the rest.
    for (const body of [request, { messages: request.messages }]) {
      const without = { ...body, messages: body.messages.slice(1) };
      const [row] = open(body, { model }).treeAt(0).children;
      const writesDefault = /You are (MiMo|a helpful)/.test(promptOf(without, { model }));
      if (!writesDefault)
        expect(Math.abs(row.tokens - (tokensOf(body, { model }) - tokensOf(without, { model })))).toBeLessThanOrEqual(
          3,
        );
    }
    expect(system.tokens).toBeGreaterThan(0);
  });

  it('templates.jsonl', () => {
    const folders = new Map();
    for (const expected of conformanceLines('templates.jsonl')) {
      if (!folders.has(expected.template)) {
        const folder = folderWith();
        cpSync(sharedModel('stand-in/llama-3.1/tokenizer.json'), join(folder, 'tokenizer.json'));
        cpSync(sharedModel('stand-in/llama-3.1/tokenizer_config.json'), join(folder, 'tokenizer_config.json'));
        cpSync(conformancePath('templates', expected.template), join(folder, 'chat_template.jinja'));
        folders.set(expected.template, folder);
      }
      expectLine(expected, folders.get(expected.template));
    }
  });

  it('recorded.jsonl', () => {
    const lines = readConformance('recorded.jsonl').trim().split('\n');
    for (const line of lines) {
      const { model, id, tokens } = JSON.parse(line);
      // The request is taken as text, since parsing it would lose `1.0`.
      const body = line.slice(line.indexOf('"request": ') + 11, line.lastIndexOf(', "reported"'));
      expect(tokensOf(body, { model: sharedModel(model) }), id).toBe(tokens);
    }
    expect(lines).toHaveLength(46);
  });

  it('shapes.jsonl', () => {
    for (const { file, tokens } of conformanceLines('shapes.jsonl')) {
      const { summary } = open(readConformance('shapes', file), { type: fileTypeOf(file) }).status();
      expect([summary.tokens, summary.caveats], file).toEqual([tokens, []]);
    }
  });

  it.each(withBuiltIn(CHAT_MODELS))('a training example stops after its last message on %s', (_, name, model) => {
    const line = JSON.stringify({ messages: [user('2+2?'), assistant('Four')] });
    const example = promptOf(line, { type: 'jsonl', model });
    const continued = promptOf(JSON.stringify({ body: JSON.parse(line) }), { type: 'jsonl', model });
    expect(continued.startsWith(example)).toBe(true);
    expect(example.slice(example.indexOf('Four'))).not.toMatch(/assistant\n|"assistant"|<\|message_model\|>|<think>/);
    // These two open no reply after an assistant message in any case.
    expect(continued.length > example.length).toBe(!['deepseek-v4', 'stand-in/hy3'].includes(name));
  });

  it('warns of a message that the template drops, and shows 0 for old reasoning', () => {
    const late = open(readConformance('requests', 'chat-late-system.json'), {
      model: sharedModel('stand-in/minimax-m3'),
    });
    expect(late.status().problems.map(({ message }) => message)).toEqual([
      expect.stringContaining('leaves this system message out'),
    ]);
    const old = open(readConformance('requests', 'chat-reasoning-history.json'), {
      model: sharedModel('stand-in/qwen3'),
    });
    expect(allRows(old.treeAt(0)).find(({ kind }) => kind === 'reasoning')).toMatchObject({
      tokens: 0,
      note: 'The chat template leaves this out.',
    });
    expect(old.status().problems).toEqual([]);
  });
});
