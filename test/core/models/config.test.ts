import { expect, it } from 'vitest';
import { load, promptOf } from '../../support/counting';
import { tool, user } from '../../support/samples';
import { folderWith } from '../../support/scratch';
import { tinyModel } from '../../support/tiny-model';

const CONFIG = 'tokenizer_config.json';
const TEMPLATE = 'chat_template.jinja';
const TOOL_TEMPLATE = 'additional_chat_templates/tool_use.jinja';
const MAP = 'special_tokens_map.json';

const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const modelWith = (files) =>
  folderWith({
    ...tinyModel(''),
    ...Object.fromEntries(Object.entries(files).map(([name, value]) => [name, asText(value)])),
  });
const named = ['default', 'tool_use'].map((name) => ({ name, template: `config ${name}` }));

it.each([
  [{ [TEMPLATE]: 'file', [TOOL_TEMPLATE]: 'tools' }, 'file', 'tools'],
  [{ [CONFIG]: { chat_template: named } }, 'config default', 'config tool_use'],
  [{ [CONFIG]: { chat_template: named }, [TEMPLATE]: 'file' }, 'file', 'file'],
  [{ [CONFIG]: { chat_template: 'config' }, 'chat_template.json': { chat_template: 'json' } }, 'json', 'json'],
  [{ [CONFIG]: { chat_template: 'config' }, [TEMPLATE]: '\n' }, 'config', 'config'],
])('takes the templates of %j', (files, plain, withTools) => {
  const model = modelWith(files);
  const prompts = [[], [tool('f')]].map((tools) => promptOf({ messages: [user('x')], tools }, { model }));
  expect(prompts).toEqual([plain, withTools]);
});

it.each([
  [{ [CONFIG]: {}, [MAP]: { bos_token: { content: '<s>' } } }, '<s>|'],
  [{ [CONFIG]: { bos_token: '<a>' }, [MAP]: { bos_token: '<s>' } }, '<s>|'],
  [{ [CONFIG]: { bos_token: '<a>', added_tokens_decoder: {} }, [MAP]: { bos_token: '<s>' } }, '<a>|'],
  [{ [CONFIG]: { extra_special_tokens: { picture: '<p>' } } }, '|<p>'],
])('names the special tokens of %j', (files, prompt) => {
  const model = modelWith({ ...files, [TEMPLATE]: '{{ bos_token }}|{{ picture }}' });
  expect(promptOf({ messages: [user('x')] }, { model })).toBe(prompt);
});

it.each([
  { [CONFIG]: { eos_token: '<x>' } },
  { [CONFIG]: { extra_special_tokens: ['<x>'] } },
  { [CONFIG]: { extra_special_tokens: { picture: '<x>' } } },
  { [CONFIG]: { additional_special_tokens: ['<x>'] } },
  { [MAP]: { pad_token: '<x>' } },
  { 'added_tokens.json': { '<x>': 256 } },
])('adds to the vocabulary the token of %j', (files) => {
  expect(load(modelWith(files)).tokenizer.count('a<x>')).toBe(2);
});

it("lets the config overrule the options of the vocabulary's own token", () => {
  const model = modelWith({
    'tokenizer.json': tinyModel('', { added_tokens: [{ content: '<x>', rstrip: false }] })['tokenizer.json'],
    [CONFIG]: { added_tokens_decoder: { 256: { content: '<x>', rstrip: true } } },
  });
  expect(load(model).tokenizer.count('<x>  a')).toBe(2);
});

it.each([
  ['tokenizer.json', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\n', /tokenizer\.json .*git lfs pull/],
  [CONFIG, '[]', /tokenizer_config\.json .*does not hold an object/],
  [MAP, '{', /special_tokens_map\.json/],
])('says what is wrong with %s', (name, text, message) => {
  expect(() => load(modelWith({ [name]: text }))).toThrow(message);
});
