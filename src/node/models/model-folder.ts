import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ModelError } from '../../core/models/errors';
import type { TemplateSources } from '../../core/models/formats/template-format';
import type { AddedToken } from '../../core/tokenizer/added-tokens';
import { describeFileError } from '../file-system';

export const CONFIG = 'tokenizer_config.json';
export const TEMPLATE = 'chat_template.jinja';
export const TOKENIZER_JSON = 'tokenizer.json';
export const RANK_FILE = 'tiktoken.model';

/** In order of preference. */
export const VOCABULARIES = [TOKENIZER_JSON, RANK_FILE];
export const MODEL_FILES = [CONFIG, TEMPLATE, ...VOCABULARIES];

/** What a model's config and template file say. */
export interface ModelConfig {
  templates: TemplateSources | undefined;
  /** `bos_token` and the like. */
  specialTokens: Map<string, string>;
  addedTokens: Map<number, AddedToken>;
}

interface ConfigJson {
  [key: string]: unknown;
  chat_template?: string | { name: string; template: string }[] | null;
  added_tokens_decoder?: Record<string, AddedToken>;
}

/** Changes whenever the file does; empty if there is none. */
export function fingerprint(path: string): string {
  const stats = readOrExplain(path, () => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${path}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : '';
}

export function vocabularyIn(folder: string): string | undefined {
  return VOCABULARIES.map((name) => join(folder, name)).find(fingerprint);
}

export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

export function readOrExplain<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof ModelError
      ? error
      : new ModelError('model-unreadable', `Cannot read ${path}: ${describeFileError(error)}.`);
  }
}

export function readConfig(folder: string): ModelConfig {
  const [configPath, templatePath] = [join(folder, CONFIG), join(folder, TEMPLATE)];
  const template = fingerprint(templatePath) ? readOrExplain(templatePath, () => readText(templatePath)) : undefined;
  return readOrExplain(configPath, () => {
    const config = (fingerprint(configPath) ? JSON.parse(readText(configPath)) : {}) as ConfigJson;
    const source = template ?? config.chat_template ?? undefined;
    const specialTokens = new Map<string, string>();
    for (const [name, value] of Object.entries(config)) {
      const content = typeof value === 'string' ? value : (value as Partial<AddedToken> | null)?.content;
      if (name.endsWith('_token') && typeof content === 'string') specialTokens.set(name, content);
    }
    return {
      templates:
        typeof source === 'string'
          ? { default: source }
          : source && Object.fromEntries(source.map((named) => [named.name, named.template])),
      specialTokens,
      addedTokens: new Map(Object.entries(config.added_tokens_decoder ?? {}).map(([id, token]) => [Number(id), token])),
    };
  });
}
