/** The syntax tree of `@huggingface/jinja`, which does not export its types. */
export type Statement =
  | Expression
  | { type: 'If'; test: Expression; body: Statement[]; alternate: Statement[] }
  | { type: 'For'; loopvar: Expression; iterable: Expression; body: Statement[]; defaultBlock: Statement[] }
  | { type: 'Set'; assignee: Expression; value: Expression | null; body: Statement[] }
  | { type: 'Macro'; name: Identifier; args: Parameter[]; body: Statement[] }
  | { type: 'CallStatement'; call: Call; callerArgs: Parameter[] | null; body: Statement[] }
  | { type: 'FilterStatement'; filter: Identifier | Call; body: Statement[] }
  | { type: 'Break' }
  | { type: 'Continue' };

export type Expression =
  | Identifier
  | Call
  | Binary
  | Keyword
  | { type: 'StringLiteral'; value: string }
  | { type: 'IntegerLiteral' | 'FloatLiteral'; value: number }
  | { type: 'ArrayLiteral' | 'TupleLiteral'; value: Expression[] }
  | { type: 'ObjectLiteral'; value: Map<Expression, Expression> }
  | { type: 'MemberExpression'; object: Expression; property: Expression; computed: boolean }
  | { type: 'SliceExpression'; start?: Expression; stop?: Expression; step?: Expression }
  | { type: 'UnaryExpression'; operator: Token; argument: Expression }
  | { type: 'FilterExpression'; operand: Expression; filter: Identifier | Call }
  | { type: 'SelectExpression'; lhs: Expression; test: Expression }
  | { type: 'Ternary'; condition: Expression; trueExpr: Expression; falseExpr: Expression }
  | { type: 'SpreadExpression' | 'KeywordSpreadExpression'; argument: Expression };

export interface Identifier {
  type: 'Identifier';
  value: string;
}

export interface Call {
  type: 'CallExpression';
  callee: Expression;
  args: Expression[];
}

export interface Binary {
  type: 'BinaryExpression';
  operator: Token;
  left: Expression;
  right: Expression;
}

export interface Keyword {
  type: 'KeywordArgumentExpression';
  key: Identifier;
  value: Expression;
}

export type Parameter = Identifier | Keyword;

export interface Token {
  type: string;
  value: string;
}

/** Names that stand for what the parser has no node for. No template can spell them. */
export const GROUP = '(group)';
export const TUPLE = '(tuple)';
export const GENERATION = '(generation)';
export const TEST = 'is ';
export const NEGATED_TEST = 'is not ';

/** Whether a name is used anywhere in a tree. */
export function mentions(node: unknown, name: string): boolean {
  if (typeof node !== 'object' || node === null) return false;
  if ((node as Statement).type === 'Identifier') return (node as Identifier).value === name;
  return (node instanceof Map ? [...node] : Object.values(node)).some((child) => mentions(child, name));
}

/** How many nodes a statement or expression has, without those in its blocks. */
export function sizeOfTree(node: unknown): number {
  if (typeof node !== 'object' || node === null) return 0;
  const children =
    node instanceof Map
      ? [...node].flat()
      : Object.entries(node).flatMap(([key, child]) => (BLOCKS.includes(key) ? [] : [child as unknown]));
  return children.reduce<number>((size, child) => size + sizeOfTree(child), 1);
}

const BLOCKS = ['body', 'alternate', 'defaultBlock'];
