import { createScanner, type JSONScanner } from 'jsonc-parser';
import { JsonNode, type JsonType } from './node';

const MAX_DEPTH = 256;
/** A tree of more values would take over a gigabyte. */
const MAX_VALUES = 8_000_000;

export interface JsonError {
  message: string;
  start: number;
  end: number;
  /** The text may be valid, but it is past a limit. */
  isLimit?: boolean;
}

export interface ParsedJson {
  /** The top-level values: several when objects stand one after another. */
  roots: JsonNode[];
  error?: JsonError;
}

type Grammar = 'strict' | 'python' | 'lenient';

export interface ParseOptions {
  /** Added to every offset. */
  base?: number;
  /** How deep the text already stands in its document. */
  depth?: number;
  /** `python` adds `NaN` and `Infinity` to `strict`. `lenient`, the default, adds comments and trailing commas too. */
  grammar?: Grammar;
}

// The scanner's `SyntaxKind` and `ScanError` are const enums, which a bundler cannot import.
const Token = {
  OpenBrace: 1,
  CloseBrace: 2,
  OpenBracket: 3,
  CloseBracket: 4,
  Comma: 5,
  Colon: 6,
  Null: 7,
  True: 8,
  False: 9,
  String: 10,
  Number: 11,
  LineComment: 12,
  BlockComment: 13,
  LineBreak: 14,
  Space: 15,
  Unknown: 16,
  End: 17,
};
const FOUND = { [Token.End]: 'the end of the text', [Token.String]: 'a string', [Token.Comma]: 'a comma' };
const SCAN_ERRORS = [
  '',
  'This comment is not closed.',
  'This string is not closed on its line. A line break inside a string is written \\n.',
  'This number is incomplete.',
  'This string has an incomplete \\u escape.',
  'This string has an invalid escape. A backslash is written \\\\.',
  'This string holds a control character. A tab is written \\t.',
];

const NON_FINITE = /(?:NaN|-?Infinity)\b/y;
const LONG_STRING = 128;
const NO_CHILDREN: JsonNode[] = [];

class Failure extends Error {
  constructor(readonly error: JsonError) {
    super();
  }
}

/** Parses JSON with comments and trailing commas, as far as the first error. */
export function parseJson(text: string, options: ParseOptions = {}): ParsedJson {
  const parser = new Parser(text, options.base ?? 0, options.grammar ?? 'lenient');
  const roots: JsonNode[] = [];
  try {
    parser.advance();
    while (parser.token !== Token.End) roots.push(parser.value(options.depth ?? 0));
    return { roots };
  } catch (failure) {
    if (failure instanceof Failure) return { roots, error: failure.error };
    throw failure;
  }
}

class Parser {
  token = Token.End;
  private tokenStart = 0;
  private tokenValue = '';
  private values = 0;
  private readonly scanner: JSONScanner;

  constructor(
    private readonly source: string,
    private readonly base: number,
    private readonly grammar: Grammar,
  ) {
    this.scanner = createScanner(source);
  }

  advance(): void {
    const { scanner } = this;
    do {
      if (this.takeLongString()) return;
      this.token = scanner.scan();
      this.tokenStart = scanner.getTokenOffset();
      this.tokenValue = scanner.getTokenValue();
      const error: number = scanner.getTokenError();
      if (error !== 0) this.fail(SCAN_ERRORS[error]!);
      if (this.token === Token.Unknown && this.grammar !== 'strict') this.takeNonFinite();
    } while (this.isTrivia());
  }

  value(depth: number): JsonNode {
    const start = this.base + this.tokenStart;
    const type = TYPES[this.token] ?? this.expected('a value');
    if (++this.values > MAX_VALUES) this.fail('JSON is past the limit of 8,000,000 values.', true);
    const nests = type === 'object' || type === 'array';
    const node = new JsonNode(type, start, nests ? '' : this.tokenValue, nests ? [] : NO_CHILDREN);
    if (nests) this.members(node, depth + 1);
    node.end = this.base + this.scanner.getPosition();
    this.advance();
    return node;
  }

  private members(node: JsonNode, depth: number): void {
    if (depth > MAX_DEPTH) this.fail(`JSON is nested past the limit of ${MAX_DEPTH} levels.`, true);
    const close = node.type === 'object' ? Token.CloseBrace : Token.CloseBracket;
    this.advance();
    while (this.token !== close) {
      node.children.push(node.type === 'object' ? this.field(depth) : this.value(depth));
      if (this.token === close) break;
      if (this.token !== Token.Comma) this.expected(`a comma or ${node.type === 'object' ? '}' : ']'}`);
      this.advance();
      if (this.grammar !== 'lenient' && this.token === close) this.expected('a value');
    }
  }

  private field(depth: number): JsonNode {
    if (this.token !== Token.String) this.expected('a field name in double quotes');
    const key = this.tokenValue;
    const keyStart = this.base + this.tokenStart;
    this.advance();
    if (this.token !== Token.Colon) this.expected('a colon');
    this.advance();
    const node = this.value(depth);
    node.key = key;
    node.keyStart = keyStart;
    return node;
  }

  /** The scanner builds a string an escape at a time, which for a long one takes many times its size. */
  private takeLongString(): boolean {
    const { source, scanner } = this;
    const start = scanner.getPosition();
    if (source[start] !== '"') return false;
    let end = start;
    do end = source.indexOf('"', end + 1);
    while (end > 0 && isEscaped(source, end));
    if (end - start < LONG_STRING) return false;
    try {
      this.tokenValue = JSON.parse(source.slice(start, end + 1)) as string;
    } catch {
      // The scanner says what is wrong with it.
      return false;
    }
    this.token = Token.String;
    this.tokenStart = start;
    scanner.setPosition(end + 1);
    return true;
  }

  private takeNonFinite(): void {
    NON_FINITE.lastIndex = this.tokenStart;
    const text = NON_FINITE.exec(this.source)?.[0];
    if (!text) return;
    this.token = Token.Number;
    this.tokenValue = text;
    this.scanner.setPosition(NON_FINITE.lastIndex);
  }

  private isTrivia(): boolean {
    const { token } = this;
    if (token === Token.Space || token === Token.LineBreak) return true;
    if (this.grammar !== 'lenient') return false;
    // Pasted text brings no-break spaces, and joined files bring byte-order marks.
    return (
      token === Token.LineComment ||
      token === Token.BlockComment ||
      (token === Token.Unknown && this.tokenText().trim() === '')
    );
  }

  private tokenText(): string {
    return this.source.slice(this.tokenStart, this.scanner.getPosition());
  }

  private expected(what: string): never {
    // A broken log may hold a key anywhere, so little of it is quoted.
    const found = FOUND[this.token] ?? this.tokenText().slice(0, 6);
    if (found.startsWith('```')) this.fail('A Markdown code fence is not JSON. Remove the lines with ```.');
    this.fail(`Expected ${what}, but found ${found}.`);
  }

  private fail(message: string, isLimit = false): never {
    const { scanner, base } = this;
    throw new Failure({ message, start: base + this.tokenStart, end: base + scanner.getPosition(), isLimit });
  }
}

function isEscaped(source: string, at: number): boolean {
  let backslashes = 0;
  while (source[at - 1 - backslashes] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

const TYPES: Record<number, JsonType> = {
  [Token.OpenBrace]: 'object',
  [Token.OpenBracket]: 'array',
  [Token.Null]: 'null',
  [Token.True]: 'boolean',
  [Token.False]: 'boolean',
  [Token.String]: 'string',
  [Token.Number]: 'number',
};
