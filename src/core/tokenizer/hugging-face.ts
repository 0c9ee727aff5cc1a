import { Tokenizer as HuggingFaceTokenizer } from '@huggingface/tokenizers';
import { AddedTokens, pairAt, pairsWithin } from './added-tokens';
import { type Context, sliceAtCuts, type Tokenizer, TokenizerError } from './tokenizer';
import { METASPACE, pipelineOf, replacesSpace, type Step, type TokenizerJson } from './tokenizer-json';

const SLICE = 2048;
/** The library's time and stack grow with a stretch that cannot be cut. */
const MAX_UNCUT = 2_000_000;

const BYTE_TOKEN = /^<0x([0-9A-F]{2})>$/;
const PLAIN_LEFT = /[\p{L}\p{N}\p{P}\p{S}]/u;

const CHARACTERWISE_NORMALIZERS = [
  'NFC',
  'NFD',
  'NFKC',
  'NFKD',
  'Lowercase',
  'StripAccents',
  'BertNormalizer',
  'Prepend',
];
const SPLITTERS_AT_SPACE = ['BertPreTokenizer', 'Whitespace', 'WhitespaceSplit'];

/** Any tokenizer that the tuned engine does not run, through `@huggingface/tokenizers`. */
export class LibraryTokenizer implements Tokenizer {
  readonly caveat: string | undefined;
  private readonly library: HuggingFaceTokenizer;
  private readonly addedTokens: AddedTokens;
  private readonly splitsAtSpace: boolean;
  /** Neighbouring characters that some token holds; absent if the pipeline allows no such reasoning. */
  private readonly joinedPairs: Set<number> | undefined;
  private readonly isKnown: (character: string) => boolean;

  constructor(json: TokenizerJson) {
    const empty = { added_tokens: [], normalizer: null, pre_tokenizer: null };
    this.library = new HuggingFaceTokenizer({ ...empty, ...json, decoder: null, post_processor: null }, {});
    this.addedTokens = new AddedTokens(json.added_tokens ?? []);

    const model = this.library.model!;
    if (json.model.type === 'Unigram') {
      // The library passes a piece's tokens as arguments, which overflows the stack on a long one.
      const unigram = model as unknown as { tokenize(piece: string): string[] };
      model.encode = (pieces: string[]): string[] => pieces.flatMap((piece) => unigram.tokenize(piece));
    }

    const tokens = Array.isArray(json.model.vocab)
      ? json.model.vocab.map(([token]) => token)
      : Object.keys(json.model.vocab);
    const { normalizers, steps } = pipelineOf(json);
    const local =
      normalizers.every((step) => replacesSpace(step) || CHARACTERWISE_NORMALIZERS.includes(step.type)) &&
      steps.every(
        (step) =>
          SPLITTERS_AT_SPACE.includes(step.type) || (step.type === 'Metaspace' && step.replacement === METASPACE),
      );
    const keepsCharacters = normalizers.every((step) => replacesSpace(step) || step.type === 'Prepend');

    this.splitsAtSpace =
      local && steps.length > 0 && SPLITTERS_AT_SPACE.includes(steps[0]!.type) && !normalizers.some(replacesSpace);
    if (local && keepsCharacters && json.model.type !== 'WordPiece' && !json.model.end_of_word_suffix) {
      this.joinedPairs = pairsWithin(tokens.map((token) => token.replaceAll(METASPACE, ' ')));
    }
    this.isKnown = (character) =>
      json.model.byte_fallback === true || model.tokens_to_ids.has(character === ' ' ? METASPACE : character);

    const feature = unfaithfulFeature(json, normalizers, steps, tokens);
    this.caveat = feature && `The tokenizer uses ${feature}, which is not reproduced faithfully.`;
  }

  count(text: string, context?: Context): number {
    let count = 0;
    this.eachSlice(text, context, (tokens) => (count += tokens.length));
    return count;
  }

  ends(text: string, context?: Context): number[] {
    const ends: number[] = [];
    this.eachSlice(text, context, (tokens, slice, base) => {
      for (const end of alignTokens(tokens, slice)) ends.push(base + end);
    });
    return ends;
  }

  canCut(text: string, index: number): boolean {
    const right = text.charAt(index);
    const left = text.charAt(index - 1);
    if ((right !== ' ' && right !== '\n') || left === METASPACE || !PLAIN_LEFT.test(left)) return false;
    if (this.addedTokens.maySpan(text, index) || this.addedTokens.mayEndWith(left)) return false;
    if (this.splitsAtSpace) return true;
    return (
      this.joinedPairs?.has(pairAt(text, index)) === false &&
      this.isKnown(right) &&
      (right === ' ' || this.isKnown(left))
    );
  }

  private eachSlice(
    text: string,
    context: Context | undefined,
    use: (tokens: string[], slice: string, base: number) => void,
  ): void {
    let previous = context?.previous ?? '';
    let base = 0;
    for (const slice of sliceAtCuts(this, text, SLICE)) {
      if (slice.length > MAX_UNCUT) {
        throw new TokenizerError(
          `This model's tokenizer takes at most ${MAX_UNCUT.toLocaleString('en-US')} characters in one unbroken stretch.`,
        );
      }
      // These tokenizers mark the start of their input, so a slice is read after the character before it.
      const tokens = this.library.tokenize(previous + slice.toWellFormed());
      use(previous ? tokens.slice(this.library.tokenize(previous).length) : tokens, slice, base);
      previous = slice.slice(-1);
      base += slice.length;
    }
  }
}

/** The first feature in which the library departs from the reference implementation. */
function unfaithfulFeature(
  json: TokenizerJson,
  normalizers: Step[],
  steps: Step[],
  tokens: string[],
): string | undefined {
  if (json.added_tokens?.some((token) => token.single_word)) return 'single-word added tokens';
  if (json.model.dropout) return 'dropout';
  if (json.model.merges && json.model.continuing_subword_prefix) return 'a subword prefix';
  if (normalizers.some(({ type }) => type === 'Precompiled')) return 'a precompiled normalizer';

  for (const step of steps) {
    const { type, behavior = 'Isolated' } = step;
    const faithful =
      type === 'Split' && step.invert ? ['Removed'] : type === 'Split' ? ['Isolated', 'Removed'] : ['Isolated'];
    if (!faithful.includes(behavior)) return `the ${type} behaviour ${behavior}`;
    if (type === 'Whitespace' || type === 'Digits') return `the ${type} pre-tokenizer`;
    if (type === 'ByteLevel' && step.use_regex !== false) return 'the GPT-2 pattern outside the tuned engine';
    if (type === 'Metaspace' && step.split !== false && tokens.some((token) => token.includes(METASPACE, 1)))
      return 'a Metaspace split';
  }
  return undefined;
}

/** The library gives no offsets, so each token's spelling is looked for just after the last one. */
function alignTokens(tokens: string[], text: string): number[] {
  const fold = (spelling: string): string => spelling.toLowerCase().replaceAll(METASPACE, ' ');
  let at = 0;
  return tokens.map((token, index) => {
    const byte = BYTE_TOKEN.exec(token)?.[1];
    if (byte) {
      const value = Number.parseInt(byte, 16);
      at += value >= 0xf0 ? 2 : Number((value & 0xc0) !== 0x80);
    } else {
      const whole = fold(token.replace(/^##(?=.)/, ''));
      const ahead = fold(text.slice(at, at + whole.length + 32));
      // A space at the start may be one that the tokenizer added.
      const spelling = ahead.startsWith(whole) ? whole : whole.trimStart();
      const found = ahead.indexOf(spelling);
      at += found < 0 ? 1 : found + spelling.length;
    }
    return index === tokens.length - 1 ? text.length : Math.min(at, text.length);
  });
}
