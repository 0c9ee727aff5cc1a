import type { AddedToken } from './added-tokens';

/** The parts of a `tokenizer.json` that are read here. */
export interface TokenizerJson {
  added_tokens?: AddedToken[];
  normalizer?: Step | null;
  pre_tokenizer?: Step | null;
  model: {
    type?: string;
    vocab: Record<string, number> | [string, number][];
    merges?: (string | [string, string])[];
    ignore_merges?: boolean;
    byte_fallback?: boolean;
    dropout?: number | null;
    continuing_subword_prefix?: string | null;
    end_of_word_suffix?: string | null;
  };
}

/** A normalizer or a pre-tokenizer. */
export interface Step {
  type: string;
  normalizers?: Step[];
  pretokenizers?: Step[];
  pattern?: { Regex?: string; String?: string };
  behavior?: string;
  invert?: boolean;
  content?: string;
  replacement?: string;
  split?: boolean;
  use_regex?: boolean;
  add_prefix_space?: boolean;
  individual_digits?: boolean;
}

/** A step, or the steps of nested sequences, as a flat list. */
export function stepsOf(step: Step | null | undefined): Step[] {
  if (!step) return [];
  return step.type === 'Sequence' ? (step.normalizers ?? step.pretokenizers ?? []).flatMap(stepsOf) : [step];
}
