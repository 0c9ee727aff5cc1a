import { createScanner, type JSONScanner } from 'jsonc-parser';

export const MAX_DEPTH = 256;

export type JsonType = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

/** A JSON value with its place in the source. */
export class JsonNode {
  end = 0;
  /** The name of the field that holds this value, and where that name starts. */
  key: string | undefined = undefined;
  keyStart = 0;
  /** What a reader made of this node. An edit inside the node discards it. */
  memo: unknown = undefined;

  constructor(
    readonly type: JsonType,
    public start: number,
    /** A string's value, or the source of a number or keyword, which keeps `1.0` and long integers. */
    readonly text: string,
    readonly children: JsonNode[],
  ) {}

  /** A field of an object. `null` is the same as absent, and of two with one name the last holds. */
  get(key: string): JsonNode | undefined {
    const { children } = this;
    for (let index = children.length - 1; index >= 0; index--) {
      const child = children[index]!;
      if (child.key === key) return child.type === 'null' ? undefined : child;
    }
    return undefined;
  }

  /** A field, if it is a string. */
  string(key: string): string | undefined {
    const field = this.get(key);
    return field?.type === 'string' ? field.text : undefined;
  }
}

export interface JsonError {
  message: string;
  start: number;
  end: number;
  tooDeep?: boolean;
}

export interface ParsedJson {
  /** The top-level values: several when objects stand one after another. */
  roots: JsonNode[];
  error?: JsonError;
}

export interface ParseOptions {
  /** Added to every offset. */
  base?: number;
  /** How deep the text already stands in its document. */
  depth?: number;
  /** Refuses comments and trailing commas. */
  strict?: boolean;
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
const SCAN_ERRORS = [
  '',
  'This comment is not closed.',
  'This string is not closed on its line. A line break inside a string is written \\n.',
  'This number is incomplete.',
  'This string has an incomplete \\u escape.',
  'This string has an invalid escape. A backslash is written \\\\.',
  'This string holds a control character. A tab is written \\t.',
];

const NO_CHILDREN: JsonNode[] = [];

class Failure extends Error {
  constructor(readonly error: JsonError) {
    super();
  }
}

/** Parses JSON with comments and trailing commas, as far as the first error. */
export function parseJson(text: string, options: ParseOptions = {}): ParsedJson {
  const parser = new Parser(text, options.base ?? 0, options.strict ?? false);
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
  private readonly scanner: JSONScanner;

  constructor(
    private readonly source: string,
    private readonly base: number,
    private readonly strict: boolean,
  ) {
    this.scanner = createScanner(source);
  }

  advance(): void {
    const { scanner } = this;
    do {
      this.token = scanner.scan();
      const error: number = scanner.getTokenError();
      if (error !== 0) this.fail(SCAN_ERRORS[error]!);
    } while (this.isTrivia());
  }

  value(depth: number): JsonNode {
    const start = this.base + this.scanner.getTokenOffset();
    const type = TYPES[this.token] ?? this.expected('a value');
    const nests = type === 'object' || type === 'array';
    const node = new JsonNode(type, start, nests ? '' : this.scanner.getTokenValue(), nests ? [] : NO_CHILDREN);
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
      if (this.strict && this.token === close) this.expected('a value');
    }
  }

  private field(depth: number): JsonNode {
    if (this.token !== Token.String) this.expected('a field name in double quotes');
    const key = this.scanner.getTokenValue();
    const keyStart = this.base + this.scanner.getTokenOffset();
    this.advance();
    if (this.token !== Token.Colon) this.expected('a colon');
    this.advance();
    const node = this.value(depth);
    node.key = key;
    node.keyStart = keyStart;
    return node;
  }

  private isTrivia(): boolean {
    const { token } = this;
    if (token === Token.Space || token === Token.LineBreak) return true;
    if (this.strict) return false;
    // Pasted text brings no-break spaces, and joined files bring byte-order marks.
    return (
      token === Token.LineComment ||
      token === Token.BlockComment ||
      (token === Token.Unknown && this.tokenText().trim() === '')
    );
  }

  private tokenText(): string {
    return this.source.slice(this.scanner.getTokenOffset(), this.scanner.getPosition());
  }

  private expected(what: string): never {
    const found = this.token === Token.End ? 'the end of the text' : this.tokenText().slice(0, 24);
    this.fail(`Expected ${what}, but found ${found === ',' ? 'a comma' : found}.`);
  }

  private fail(message: string, tooDeep = false): never {
    const { scanner, base } = this;
    throw new Failure({ message, start: base + scanner.getTokenOffset(), end: base + scanner.getPosition(), tooDeep });
  }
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

/** Moves every offset in a tree. */
export function moveOffsets(node: JsonNode, move: (offset: number) => number): void {
  node.start = move(node.start);
  node.end = move(node.end);
  if (node.key !== undefined) node.keyStart = move(node.keyStart);
  for (const child of node.children) moveOffsets(child, move);
}

/** Strict JSON, without the source's comments, and with its numbers and key order. */
export function printNode(node: JsonNode): string {
  if (node.type === 'object') return `{${node.children.map(printField).join(',')}}`;
  if (node.type === 'array') return `[${node.children.map(printNode).join(',')}]`;
  return node.type === 'string' ? JSON.stringify(node.text) : node.text;
}

export function printField(node: JsonNode): string {
  return `${JSON.stringify(node.key)}:${printNode(node)}`;
}
