import { addPair, createPairTable, findPair, NO_PAIR, type PairTable } from '../engine/pair-table';
import { utf8 } from '../engine/utf8';
import type { Tables } from '../tables';
import {
  BOW,
  BREAK,
  CAPS,
  DIGIT,
  EOW,
  kindOf,
  LETTER,
  LONE,
  NEVER_LOWERED,
  SHIFT,
  SIGN,
  SPACE,
  UNCLEAN,
} from './alphabet';
import { uncleanCharacters } from './clean';
import { BLOCK_BITS, MAX_PIECE_LENGTH, ROOT } from './tiler';

/** The parts of a pieces file that are read here. The keys of each group are what it lists. */
interface PiecesFile {
  meta?: { fold_quotes?: boolean; allcaps_min?: number | null };
  tokens?: Record<string, object>;
}

const MARKERS = new Map([
  ['⟨bow⟩', BOW],
  ['⟨eow⟩', EOW],
  ['⟨shift⟩', SHIFT],
  ['⟨caps⟩', CAPS],
]);
const SYMBOL = new RegExp(`${[...MARKERS.keys()].join('|')}|[^]`, 'gu');

/** A character has the kind of the first row that fits, or else is `LONE`. */
const KINDS: [RegExp, number][] = [
  [/[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7a3]|(?!\p{M})[\u3000-\u303f]/u, LONE],
  [/\p{Alphabetic}/u, LETTER],
  [/[0-9]/, DIGIT],
  [/[\p{P}\p{S}\p{M}\p{Cf}\p{Cn}\p{Nd}\p{No}]/u, SIGN],
  [/ /, SPACE],
  [/[\t\n]/, BREAK],
];

/** Compiles one of the vocabularies that sanderland/ctok measured, given as the text of its JSON file. */
export function compileClaudePieces(text: string): Tables {
  const { meta, tokens } = (JSON.parse(text) as PiecesFile | null) ?? {};
  if (!meta || !tokens) throw new Error('it is not a list of pieces');
  const { bytes_fallback: leadingBytes = {}, contractions = {}, ...groups } = tokens;
  const foldsQuotes = meta.fold_quotes ?? false;
  const kinds = classify(foldsQuotes);

  const pieces = Object.values(groups).flatMap((group) =>
    Object.keys(group).map((piece) => withinOneRun(piece, kinds)),
  );
  for (const contraction of Object.keys(contractions).map(symbolsOf)) pieces.push(contraction, [...contraction, EOW]);
  return {
    kind: 'claude',
    foldsQuotes,
    kinds,
    smallForms: Int32Array.from(kinds, (kind, point) => (kind === LETTER ? smallFormOf(point) : 0)),
    capitalsLowered: meta.allcaps_min ?? 0,
    trie: buildTrie(pieces),
    aloneCosts: aloneCostsOf(new Set(Object.keys(leadingBytes))),
    addedTokens: [],
    size: pieces.length,
  };
}

function classify(foldsQuotes: boolean): Uint8Array {
  const rows: typeof KINDS = [[new RegExp(uncleanCharacters(foldsQuotes)), UNCLEAN], ...KINDS];
  return Uint8Array.from({ length: 0x10000 }, (_, point) => {
    const character = String.fromCharCode(point);
    return rows.find(([pattern]) => pattern.test(character))?.[1] ?? LONE;
  });
}

function smallFormOf(point: number): number {
  const character = String.fromCharCode(point);
  const small = character.toLowerCase();
  if (small === character) return /\p{Uppercase}/u.test(character) ? NEVER_LOWERED : 0;
  return character === 'ẞ' || character === 'İ' ? NEVER_LOWERED : small.charCodeAt(0);
}

function symbolsOf(piece: string): number[] {
  return (piece.match(SYMBOL) ?? []).map((symbol) => MARKERS.get(symbol) ?? symbol.codePointAt(0)!);
}

/** A piece's symbols. Runs are tiled one by one, which is right only because no piece reaches over two. */
function withinOneRun(piece: string, kinds: Uint8Array): number[] {
  const symbols = symbolsOf(piece);
  let first = symbols[0] === SHIFT || symbols[0] === CAPS ? 1 : 0;
  if (symbols[first] === BOW) first++;
  const inner = symbols.slice(first, symbols.at(-1) === EOW ? -1 : undefined);
  const kind = kindOf(kinds, inner[0] ?? 0);
  const uniform = inner.every((symbol) => symbol < BOW && kindOf(kinds, symbol) === kind);
  const fits = inner.length === 0 ? first === 0 || first === symbols.length : kind !== LONE || inner.length === 1;
  if (!uniform || !fits || symbols.length > MAX_PIECE_LENGTH) {
    throw new Error(`the piece ${JSON.stringify(piece)} is of a kind that is not known`);
  }
  return symbols;
}

function buildTrie(pieces: number[][]): PairTable {
  // Short pieces go first, so that a node at which one ends is made by that piece.
  const edges: number[] = [];
  const draft = createPairTable(pieces.reduce((sum, { length }) => sum + length, 0));
  for (const piece of pieces.toSorted((a, b) => a.length - b.length)) {
    piece.reduce((node, symbol, index) => {
      const known = findPair(draft, node, symbol);
      if (known !== NO_PAIR) return known;
      const next = 2 * (edges.length / 3 + 1) + Number(index === piece.length - 1);
      addPair(draft, node, symbol, next);
      edges.push(node, symbol, next);
      return next;
    }, ROOT);
  }
  // Only now is it known how small the table can be.
  const trie = createPairTable(edges.length / 3);
  for (let at = 0; at < edges.length; at += 3) addPair(trie, edges[at]!, edges[at + 1]!, edges[at + 2]!);
  return trie;
}

/** A block's characters differ only in their last byte. Their longest listed leading bytes are one token. */
function aloneCostsOf(leadingBytes: Set<string>): Uint8Array {
  return Uint8Array.from({ length: BOW >> BLOCK_BITS }, (_, block) => {
    const bytes = utf8.encode(String.fromCodePoint(block << BLOCK_BITS));
    const hex = Array.from(bytes, (byte) => byte.toString(16));
    let joined = bytes.length - 1;
    while (joined > 1 && !leadingBytes.has(hex.slice(0, joined).join(''))) joined--;
    return bytes.length - Math.max(joined - 1, 0);
  });
}
