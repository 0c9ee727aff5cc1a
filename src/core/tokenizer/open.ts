import type { AddedToken } from './added-tokens';
import { CompiledTokenizer } from './compiled';
import type { Tables } from './tables';
import type { Tokenizer } from './tokenizer';

/** The tokenizer that compiled tables describe. */
export function tokenizerOf(tables: Tables, addedTokens: AddedToken[]): Tokenizer {
  return new CompiledTokenizer(tables, addedTokens);
}
