import { isObject } from '../json/plain';
import type { AddedToken } from '../tokenizer/added-tokens';
import type { TemplateSources } from './formats/template-format';
import {
  ADDED_TOKENS,
  CONFIG,
  type ModelFiles,
  parseFile,
  PROCESSOR_TEMPLATE,
  SPECIAL_TOKENS,
  TEMPLATE,
  TOOL_TEMPLATE,
} from './model-files';

/** What a model's small files say, taken together as transformers takes them. */
export interface ModelConfig {
  /** The fields of `tokenizer_config.json`. */
  settings: Settings;
  templates: TemplateSources | undefined;
  /** `bos_token` and the like, which are a template's variables. */
  specialTokens: Map<string, string>;
  /** The tokens that are declared with their ids. */
  addedTokens: Map<number, AddedToken>;
  /** The special tokens, named or not. Those that the vocabulary lacks are added to it. */
  mentionedTokens: AddedToken[];
}

type Settings = Record<string, unknown>;

export function readConfig(files: ModelFiles): ModelConfig {
  const fromJson = <T>(name: string, read: (settings: Settings) => T): T | undefined =>
    parseFile(files, name, (text) => read(objectIn(text)));
  const own = fromJson(CONFIG, (settings) => ({ settings, templates: templatesIn(settings), ids: idsIn(settings) }));
  const settings = own?.settings ?? {};

  // A config that lists its added tokens has taken the place of the two older files.
  const older = own?.ids ? undefined : fromJson(SPECIAL_TOKENS, (map) => map);
  const addedTokens =
    own?.ids ??
    fromJson(ADDED_TOKENS, (ids) => Object.entries(ids).map(([content, id]) => [Number(id), { content }] as const));
  const layers = [settings, older ?? {}];
  const named = new Map(layers.flatMap(namedTokensIn));

  const templates = {
    ...(fromJson(PROCESSOR_TEMPLATE, templatesIn) ?? own?.templates),
    ...withoutBlanks([
      ['default', parseFile(files, TEMPLATE, String)],
      ['tool_use', parseFile(files, TOOL_TEMPLATE, String)],
    ]),
  };
  // A template file takes the place of all those in the config.
  if (files.stampOf(TEMPLATE) && !files.stampOf(TOOL_TEMPLATE)) delete templates.tool_use;
  return {
    settings,
    templates: Object.keys(templates).length > 0 ? templates : undefined,
    specialTokens: new Map(Array.from(named, ([name, { content }]) => [name, content])),
    addedTokens: new Map(addedTokens),
    mentionedTokens: [...named.values(), ...layers.flatMap(listedTokensIn)],
  };
}

function objectIn(text: string): Settings {
  const value: unknown = JSON.parse(text);
  if (!isObject(value)) throw new Error('it does not hold an object');
  return value;
}

/** A token is spelt as a string, or as an object with its `content`. */
function asTokens(value: unknown): AddedToken[] {
  const token = isObject(value) ? value : { content: value };
  return typeof token.content === 'string' ? [{ ...token, content: token.content }] : [];
}

function idsIn({ added_tokens_decoder: tokens }: Settings): [number, AddedToken][] | undefined {
  if (!isObject(tokens)) return undefined;
  return Object.entries(tokens).flatMap(([id, value]) =>
    asTokens(value).map((token): [number, AddedToken] => [Number(id), token]),
  );
}

function namedTokensIn(settings: Settings): [string, AddedToken][] {
  const { extra_special_tokens: extra } = settings;
  return [
    ...Object.entries(settings).filter(([name]) => name.endsWith('_token')),
    ...Object.entries(isObject(extra) ? extra : {}),
  ].flatMap(([name, value]) => asTokens(value).map((token): [string, AddedToken] => [name, token]));
}

function listedTokensIn({ extra_special_tokens: extra, additional_special_tokens: older }: Settings): AddedToken[] {
  const listed = extra ?? older;
  return Array.isArray(listed) ? listed.flatMap(asTokens) : [];
}

function templatesIn({ chat_template: source }: Settings): TemplateSources | undefined {
  if (!source) return undefined;
  if (!Array.isArray(source)) return withoutBlanks(isObject(source) ? Object.entries(source) : [['default', source]]);
  return withoutBlanks(source.filter(isObject).map(({ name, template }) => [String(name), template]));
}

/** A blank template would lay every conversation out as nothing, so it is taken for none. */
function withoutBlanks(templates: [string, unknown][]): TemplateSources {
  return Object.fromEntries(templates.filter(([, source]) => typeof source === 'string' && source.trim()));
}
