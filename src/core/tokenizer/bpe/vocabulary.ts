import { UnsupportedPipeline } from '../split/program';
import { Merger } from './merger';
import { addPair, createPairTable, NO_MERGE, type PairTable } from '../engine/pair-table';
import { addJoin, createJoins } from './seams';
import { createWordTable, MAX_WORD_LENGTH, type WordTable } from './word-table';

/** A vocabulary as its file gives it. Tokens are binary strings, a character to a byte. */
export interface VocabularySource {
  tokens: string[];
  /** The rank of the merge of two tokens, if they merge. */
  rankOf: (left: string, right: string) => number | undefined;
  /** A piece that is in the vocabulary is one token even if no merges lead to it. */
  wholeWords: boolean;
}

export interface Vocabulary {
  pairs: PairTable;
  words: WordTable;
  /** Absent when some word is a token only as a whole piece: a part between seams must not pass for it. */
  joins?: Int32Array;
}

/**
 * Whatever surrounds it, a token can only be made by the merge that ends the encoding of its own
 * bytes. Going from short tokens to long ones finds that merge, and the others can be left out.
 */
export function compileVocabulary({ tokens, rankOf, wholeWords }: VocabularySource): Vocabulary {
  const numbers = new Map(tokens.filter(({ length }) => length === 1).map((byte) => [byte, byte.charCodeAt(0)]));
  if (!coversUtf8(numbers)) throw new UnsupportedPipeline('a vocabulary without every byte');

  const pairs = createPairTable(tokens.length);
  const merger = new Merger(pairs);
  const joins = createJoins();
  const words: string[] = [];

  for (const token of tokens.toSorted((a, b) => a.length - b.length)) {
    const bytes = Buffer.from(token, 'latin1');
    merger.merge(bytes, 0, token.length);
    if (merger.ends.length === 2) {
      const left = token.slice(0, merger.ends.items[0]);
      const right = token.slice(left.length);
      const rank = rankOf(left, right);
      if (rank !== undefined) {
        if (256 + rank >= NO_MERGE) throw new UnsupportedPipeline('too many merges');
        addPair(pairs, numbers.get(left)!, numbers.get(right)!, 256 + rank);
        numbers.set(token, 256 + rank);
        addJoin(joins, bytes, left.length);
        merger.forget();
      }
    }
    const merges = numbers.has(token);
    if (token.length > MAX_WORD_LENGTH) {
      if (wholeWords && !merges) throw new UnsupportedPipeline('a very long token');
    } else if (token.length > 0 && (merges || wholeWords)) {
      words.push(token);
    }
  }
  return { pairs, words: createWordTable(words), joins: words.every((word) => numbers.has(word)) ? joins : undefined };
}

function coversUtf8(bytes: Map<string, number>): boolean {
  for (let byte = 0; byte <= 0xf4; byte++) {
    if (byte !== 0xc0 && byte !== 0xc1 && !bytes.has(String.fromCharCode(byte))) return false;
  }
  return true;
}
