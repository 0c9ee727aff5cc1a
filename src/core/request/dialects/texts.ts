import type { JsonNode } from '../../json/node';
import { Content } from '../content';
import type { Draft } from '../draft';
import { names } from '../fields';
import { BOOKKEEPING, type Dialect } from './dialect';
import { BLOCKS, readSettings, readSystem } from './message';
import { readImages } from './ollama';
import { hasInput } from './responses';

// Bodies that hold a text, not a conversation.

const ABOUT_A_TEXT = names('source url timestamp');

function addTexts(field: JsonNode, draft: Draft): void {
  draft.fields.push(field);
  draft.texts = (field.type === 'array' ? field.children : [field]).map((node) => draft.textOf(node));
}

/** The counting API's request for a text. It counts nothing else, whatever the body holds. */
export const textRequest: Dialect = {
  name: 'text',
  recognises: (node) => node.string('model') !== undefined && node.string('text') !== undefined,
  read(body, draft) {
    addTexts(body.required('text', 'string'), draft);
    body.maybe('messages');
    body.maybe('tools');
    body.free(BOOKKEEPING);
  },
};

export const embeddings: Dialect = {
  name: 'embeddings',
  recognises: (node, { address }) =>
    hasInput(node) && (address ? /\/embed(?:dings)?\b/.test(address) : /embed/i.test(node.string('model') ?? '')),
  read(body, draft) {
    addTexts(body.required('input', 'string', 'array'), draft);
    readSettings(body, draft);
  },
};

/** Ollama's `generate`, which puts its prompt through the template unless it is `raw`. */
export const generate: Dialect = {
  name: 'generate',
  recognises: (node, { address = '' }) =>
    node.string('prompt') !== undefined &&
    node.get('raw')?.text !== 'true' &&
    (/\/api\/generate\b/.test(address) ||
      (node.string('model') !== undefined && ['system', 'images', 'options'].some((key) => node.get(key)))),
  read(body, draft) {
    draft.addOne(body.optional('system', 'string'), readSystem);
    const prompt = body.required('prompt', 'string');
    const content = Content.ofMessage(draft, 'user', 'user', prompt, BLOCKS).read(prompt);
    draft.fields.push(prompt);
    readImages(body, content);
    content.endItem('user');
    readSettings(body, draft);
  },
};

export const completions: Dialect = {
  name: 'completions',
  recognises(node, { address = '' }) {
    const prompt = node.get('prompt');
    const isText = prompt?.type === 'string' || prompt?.children[0]?.type === 'string';
    return (
      isText && prompt?.type !== 'object' && (node.string('model') !== undefined || /\/completions?\b/.test(address))
    );
  },
  read(body, draft) {
    addTexts(body.required('prompt', 'string', 'array'), draft);
    readSettings(body, draft);
  },
};

/** A line of a corpus. */
export const corpusText: Dialect = {
  name: 'corpus',
  recognises: (node, { inDataset = false }) =>
    inDataset &&
    node.string('text') !== undefined &&
    node.children.every(({ key }) => key === 'text' || BOOKKEEPING.has(key!) || ABOUT_A_TEXT.has(key!)),
  read: (body, draft) => addTexts(body.free(BOOKKEEPING).free(ABOUT_A_TEXT).required('text', 'string'), draft),
};
