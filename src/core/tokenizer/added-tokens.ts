import { escapeRegExp } from '../text/unicode';

/** A token that is found in the text before it is split, as tokenizer files spell it. */
export interface AddedToken {
  content: string;
  /** Takes the white space before it. */
  lstrip?: boolean;
  /** Takes the white space after it. */
  rstrip?: boolean;
  /** Is looked for after normalization. */
  normalized?: boolean;
  single_word?: boolean;
}

const SPACE = /\p{White_Space}/u;

/** Finds added tokens: the leftmost, and of those the longest. */
export class AddedTokens {
  private readonly byContent: Map<string, AddedToken>;
  private readonly pattern: RegExp | undefined;
  private readonly strips: boolean;
  private innerPairs: Set<number> | undefined;
  private lastCharacters: Set<string> | undefined;

  constructor(tokens: AddedToken[]) {
    this.byContent = new Map(tokens.filter(({ content }) => content).map((token) => [token.content, token]));
    // In reverse order a token stands before its prefixes, and V8 can share common ones.
    const contents = [...this.byContent.keys()].sort().reverse();
    this.pattern = contents.length > 0 ? new RegExp(contents.map(escapeRegExp).join('|'), 'g') : undefined;
    this.strips = tokens.some(({ lstrip, rstrip }) => lstrip || rstrip);
  }

  /** Reports, in order, each stretch of ordinary text and the end of each added token. */
  scan(text: string, onText: (text: string, start: number) => void, onToken: (end: number) => void): void {
    const { pattern } = this;
    let start = 0;
    while (pattern && start < text.length) {
      pattern.lastIndex = start;
      const match = pattern.exec(text);
      if (!match) break;
      let from = match.index;
      let to = from + match[0].length;
      if (this.strips) {
        const { lstrip, rstrip } = this.byContent.get(match[0])!;
        while (lstrip && from > start && SPACE.test(text.charAt(from - 1))) from--;
        while (rstrip && SPACE.test(text.charAt(to))) to++;
      }
      if (from > start) onText(text.slice(start, from), start);
      onToken(to);
      start = to;
    }
    if (start < text.length) onText(text.slice(start), start);
  }

  /** Whether an added token, with any white space it takes, could lie across `index`. */
  maySpan(text: string, index: number): boolean {
    this.innerPairs ??= pairsWithin(this.byContent.keys());
    if (this.innerPairs.has(pairAt(text, index))) return true;
    const left = text.charAt(index - 1);
    return this.strips && (SPACE.test(left) || this.mayEndWith(left));
  }

  mayEndWith(character: string): boolean {
    this.lastCharacters ??= new Set(Array.from(this.byContent.keys(), (content) => content.slice(-1)));
    return this.lastCharacters.has(character);
  }
}

/** The two code units around `index`, as one number. */
export function pairAt(text: string, index: number): number {
  return (text.charCodeAt(index - 1) << 16) | text.charCodeAt(index);
}

export function pairsWithin(tokens: Iterable<string>): Set<number> {
  const pairs = new Set<number>();
  for (const token of tokens) {
    for (let index = 1; index < token.length; index++) pairs.add(pairAt(token, index));
  }
  return pairs;
}
