import type { AddedToken } from './added-tokens';
import { ByteLevelTokenizer } from './byte-level';
import type { Tables } from './tables';
import type { Tokenizer } from './tokenizer';

/** The tokenizer that compiled tables describe. */
export function tokenizerOf(tables: Tables, addedTokens: AddedToken[]): Tokenizer {
  return new ByteLevelTokenizer(tables, addedTokens);
}
