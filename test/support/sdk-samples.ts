import ts from 'typescript';
import { join } from 'node:path';
import { ROOT } from './paths';

// Walks a request type of a provider's SDK, and makes a small body for each field and each member of a union.

/** Stands where the walk puts text under test. */
export const SENTENCE = 'A whole sentence stands here, which a model could well be shown.';

const MAX_DEPTH = 14;

export function typesOf(declarations) {
  const path = join(ROOT, 'sdk-types.ts');
  const source = Object.entries(declarations)
    .map(([name, type]) => `export declare const ${name}: ${type};`)
    .join('\n');
  const options = {
    strict: true,
    skipLibCheck: true,
    types: [],
    module: ts.ModuleKind.Preserve,
    target: ts.ScriptTarget.ES2022,
  };
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, ...rest) =>
    name === path.replaceAll('\\', '/')
      ? ts.createSourceFile(name, source, options.target)
      : getSourceFile(name, ...rest);
  const program = ts.createProgram([path], options, host);
  const checker = program.getTypeChecker();
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));
  return Object.fromEntries(symbols.map((symbol) => [symbol.name, new Walk(checker, checker.getTypeOfSymbol(symbol))]));
}

class Walk {
  constructor(checker, root) {
    Object.assign(this, { checker, root });
  }

  /**
   * One for each place that takes free text: its `path`, and a function that makes the body with a given text there.
   * One too for each kind of object that has no such place.
   */
  samples() {
    return [...this.placesIn(this.root, '', [])];
  }

  *placesIn(type, path, above) {
    const { checker } = this;
    if (above.includes(type) || above.length > MAX_DEPTH) return;
    for (const member of this.membersOf(type)) {
      if (member.flags & ts.TypeFlags.String || this.isOpenString(member)) yield { path, fill: (text) => text };
      else if (this.isOpenObject(member)) yield { path, fill: (text) => ({ note: text }) };
      else if (checker.isArrayType(member)) {
        for (const inner of this.placesIn(checker.getTypeArguments(member)[0], `${path}[]`, [...above, type]))
          yield { ...inner, fill: (text) => [inner.fill(text)] };
      } else if (member.flags & ts.TypeFlags.Object) yield* this.placesInObject(member, path, [...above, type]);
    }
  }

  *placesInObject(type, path, above) {
    const least = this.leastOf(type, []);
    const tag = least.type ?? least.role;
    const here = typeof tag === 'string' && path ? `${path}<${tag}>` : path;
    if (path) yield { path: here, isKind: true, fill: () => least };
    for (const property of type.getProperties()) {
      for (const inner of this.placesIn(this.checker.getTypeOfSymbol(property), `${here}.${property.name}`, above))
        yield { ...inner, fill: (text) => ({ ...least, [property.name]: inner.fill(text) }) };
    }
  }

  /** The least value of a type: its required fields, each with a word. */
  leastOf(given, above) {
    const { checker } = this;
    const [type] = this.membersOf(given);
    if (!type || above.includes(type)) return null;
    if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
    if (type.flags & ts.TypeFlags.Number) return 1;
    if (type.flags & ts.TypeFlags.BooleanLike) return false;
    if (type.flags & ts.TypeFlags.String || this.isOpenString(type)) return 'word';
    if (checker.isArrayType(type)) return [];
    const required = type.getProperties().filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
    return Object.fromEntries(
      required.map((property) => [property.name, this.leastOf(checker.getTypeOfSymbol(property), [...above, type])]),
    );
  }

  membersOf(type) {
    return (type.isUnion() ? type.types : [type]).filter(
      ({ flags }) => !(flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined)),
    );
  }

  /** `string & {}`, which the SDKs use for a list of names that is not closed. */
  isOpenString(type) {
    return type.isIntersection() && type.types.some(({ flags }) => flags & ts.TypeFlags.String);
  }

  isOpenObject(type) {
    return Boolean(
      type.flags & (ts.TypeFlags.Unknown | ts.TypeFlags.Any) ||
      (type.getStringIndexType() && type.getProperties().length === 0),
    );
  }
}
