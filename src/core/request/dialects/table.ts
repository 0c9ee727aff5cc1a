import { chat, messageList, toolList } from './chat';
import type { Dialect } from './dialect';
import { gemini } from './gemini';
import { responses } from './responses';
import { completions, corpusText, embeddings, generate, textRequest } from './texts';
import { example, preference } from './training';

/** The first that recognises a value reads it. */
export const DIALECTS: Record<'object' | 'array', Dialect[]> = {
  object: [textRequest, preference, example, gemini, embeddings, responses, generate, chat, completions, corpusText],
  array: [messageList, toolList],
};
