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
  prepend?: string;
  replacement?: string;
  prepend_scheme?: PrependScheme;
  split?: boolean;
  use_regex?: boolean;
  add_prefix_space?: boolean;
  individual_digits?: boolean;
  strip_left?: boolean;
  strip_right?: boolean;
  clean_text?: boolean;
  handle_chinese_chars?: boolean;
  strip_accents?: boolean | null;
  lowercase?: boolean;
}

/** Which stretches of text Metaspace gives a space, unless they start with one. */
export type PrependScheme = 'always' | 'first' | 'never';

/** A step, or the steps of nested sequences, as a flat list. */
function stepsOf(step: Step | null | undefined): Step[] {
  if (!step) return [];
  return step.type === 'Sequence' ? (step.normalizers ?? step.pretokenizers ?? []).flatMap(stepsOf) : [step];
}

/** What SentencePiece writes for a space. */
export const METASPACE = '▁';
export const BYTE_TOKEN = /^<0x([0-9A-F]{2})>$/;

/** The normalizers and the pre-tokenizers that have any effect, with Metaspace's older spelling made the newer. */
export function pipelineOf(json: TokenizerJson): { normalizers: Step[]; steps: Step[] } {
  const normalizers = stepsOf(json.normalizer);
  const findsNothing = ({ type, pattern, invert }: Step): boolean =>
    type === 'Split' && pattern?.String === ' ' && !invert && normalizers.some(replacesSpace);
  const steps = stepsOf(json.pre_tokenizer)
    .filter((step) => !findsNothing(step))
    .map((step): Step => {
      if (step.type !== 'Metaspace') return step;
      return { ...step, prepend_scheme: step.add_prefix_space === false ? 'never' : (step.prepend_scheme ?? 'always') };
    });
  return { normalizers, steps };
}

export function replacesSpace(step: Step): boolean {
  return step.type === 'Replace' && step.pattern?.String === ' ' && step.content === METASPACE;
}
