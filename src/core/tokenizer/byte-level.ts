import { type AddedToken, AddedTokens } from './added-tokens';
import { Encoder } from './engine/encoder';
import { isStableAround, restoreOffsets } from './normalization';
import { alwaysSplits, type SplitTables } from './split/splitter';
import type { Tables } from './tables';
import { type Context, sliceAtCuts, type Tokenizer } from './tokenizer';
import { isSurrogate } from '../text/unicode';

/** Long text is encoded in slices that stay in the processor's cache. */
const SLICE = 8192;

const NO_TOKENS = new AddedTokens([]);

/** The tuned engine: byte-level BPE, from a `tokenizer.json` or a rank file alike. */
export class ByteLevelTokenizer implements Tokenizer {
  private readonly split: SplitTables;
  private readonly encoder: Encoder;
  private readonly nfc: boolean;
  private readonly rawTokens: AddedTokens;
  private readonly normalizedTokens: AddedTokens;

  constructor(tables: Tables, addedTokens: AddedToken[]) {
    this.split = tables.split;
    this.encoder = new Encoder(tables);
    this.nfc = tables.nfc;
    this.rawTokens = new AddedTokens(addedTokens.filter(({ normalized }) => !normalized));
    this.normalizedTokens = new AddedTokens(
      addedTokens
        .filter(({ normalized }) => normalized)
        .map((token) => ({ ...token, content: this.normalize(token.content) })),
    );
  }

  count(text: string, context?: Context): number {
    let count = 0;
    const onToken = (): void => void count++;
    const onText = (section: string): void => void (count += this.encoder.sizedFor(section).count(section));
    const [raw, normalized] = this.addedTokens(context);
    for (const slice of sliceAtCuts(this, text, SLICE)) {
      raw.scan(slice, (section) => normalized.scan(this.normalize(section), onText, onToken), onToken);
    }
    return count;
  }

  ends(text: string, context?: Context): number[] {
    const ends: number[] = [];
    const [raw, normalized] = this.addedTokens(context);
    const onSection = (section: string, base: number): void => {
      const first = ends.length;
      const normal = this.normalize(section);
      normalized.scan(
        normal,
        (part, start) => this.encoder.sizedFor(part).addEnds(part, base + start, ends),
        (end) => ends.push(base + end),
      );
      if (normal !== section) restoreOffsets(section, base, ends, first);
    };
    raw.scan(text, onSection, (end) => ends.push(end));
    return ends;
  }

  canCut(text: string, index: number): boolean {
    const left = text.charCodeAt(index - 1);
    const right = text.charCodeAt(index);
    return (
      alwaysSplits(this.split, left, right) &&
      !isSurrogate(left) &&
      !isSurrogate(right) &&
      !this.rawTokens.maySpan(text, index) &&
      !this.normalizedTokens.maySpan(text, index) &&
      (!this.nfc || isStableAround(text, index))
    );
  }

  private addedTokens(context: Context | undefined): [AddedTokens, AddedTokens] {
    return context?.plain ? [NO_TOKENS, NO_TOKENS] : [this.rawTokens, this.normalizedTokens];
  }

  private normalize(text: string): string {
    return this.nfc ? text.normalize() : text;
  }
}
