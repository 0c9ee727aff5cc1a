import { countTokens as count } from 'gpt-tokenizer/encoding/o200k_base';

const asText = { disallowedSpecial: new Set() };

export const countTokens = (text) => count(text, asText);
