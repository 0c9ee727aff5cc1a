import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');
export const DIST = join(ROOT, 'dist');
export const CLI = join(DIST, 'cli.js');

const SHARED = join(ROOT, '..', 'shared');
export const hasShared = existsSync(join(SHARED, 'conformance'));

export const sharedModel = (name) => join(SHARED, 'models', name);
export const conformancePath = (...names) => join(SHARED, 'conformance', ...names);
export const readConformance = (...names) => readFileSync(conformancePath(...names), 'utf8');
const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
export const conformanceLines = (name) => jsonLines(readConformance(name));
export const recordedLines = (name) => jsonLines(readFileSync(join(SHARED, 'recorded', name), 'utf8'));
export const capturePath = (name) => join(SHARED, 'captures', name);

const STAND_INS = ['glm-5.2', 'nemotron-3-ultra', 'minimax-m3', 'laguna-s-2.1', 'hy3', 'qwen3', 'llama-3.1'];
export const BYTE_LEVEL_JSON = ['deepseek-v4', 'mimo-v2.5', ...STAND_INS.map((name) => `stand-in/${name}`)];
export const CHAT_MODELS = [...BYTE_LEVEL_JSON, 'kimi-k3', 'kimi-k2.6', 'inkling', 'stand-in/gemma-4'];
export const ALL_MODELS = [...CHAT_MODELS, 'stand-in/unigram', 'stand-in/wordpiece'];
