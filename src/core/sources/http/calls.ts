import { moveOffsets } from '../../json/node';
import { type JsonError, parseJson } from '../../json/parse';
import { type Body, findBodies, looksLikeRequest } from '../../request/bodies';

/** A call in a `.http` or `.rest` file whose body is, or was meant as, a request. */
export interface HttpCall {
  start: number;
  end: number;
  bodies: Body[];
  error?: JsonError;
  /** Variables in the body that the file gives no value. */
  unknownVariables: string[];
}

const SEPARATOR = /^###.*$/gm;
const DEFINITION = /^[ \t]*@([^\s=]+)[ \t]*=[ \t]*(.*?)[ \t]*$/gm;
const REQUEST_LINE = /^[ \t]*(?![#@]|\/\/)\S.*$/m;
const BODY_START = /^[ \t]*(?:\{(?!\{)|\[)/m;
/** A response handler or a redirection of the output, which may follow a body. */
const AFTER_BODY = /^(?:>|<>|\?\?|#)/m;
const REFERENCE = /\{\{\s*([^{}\s"][^{}"\n]*?)\s*\}\}/g;
const MAX_FILLED_LENGTH = 1 << 26;

export function readHttpFile(text: string): HttpCall[] {
  const variables = new Map(Array.from(text.matchAll(DEFINITION), ([, name, value]) => [name!, value!]));
  const starts = [0, ...Array.from(text.matchAll(SEPARATOR), ({ index }) => index)];
  return starts.flatMap((start, index) => readCall(text.slice(start, starts[index + 1]), start, variables) ?? []);
}

function readCall(section: string, base: number, variables: Map<string, string>): HttpCall | undefined {
  const requestLine = REQUEST_LINE.exec(section);
  const bodyStart = section.search(BODY_START);
  if (!requestLine || bodyStart < 0) return undefined;
  const source = section.slice(bodyStart).split(AFTER_BODY, 1)[0]!;

  const { text, unknown, toSource } = fillIn(source, variables);
  const place = (offset: number): number => base + bodyStart + toSource(offset);
  const { roots, error } = parseJson(text);
  for (const root of roots) moveOffsets(root, place);

  const call = { start: base, end: base + section.length, bodies: [], unknownVariables: [...unknown] };
  if (error) {
    const cause = unknown.size > 0 ? ` This file gives no value to {{${[...unknown].join('}}, {{')}}}.` : '';
    const located = { message: error.message + cause, start: place(error.start), end: place(error.end) };
    return looksLikeRequest(text) ? { ...call, error: located } : undefined;
  }
  const url = fillIn(requestLine[0], variables).text;
  const bodies = roots.flatMap((root) => findBodies(root, url));
  return bodies.length > 0 ? { ...call, bodies } : undefined;
}

/** Fills in variables, and maps offsets in the result back to the source. */
function fillIn(
  source: string,
  variables: Map<string, string>,
): { text: string; unknown: Set<string>; toSource: (offset: number) => number } {
  const unknown = new Set<string>();
  const values = new Map<string, string | undefined>();
  let room = MAX_FILLED_LENGTH;

  function valueOf(reference: string, name: string): string {
    if (!values.has(name)) {
      // Left unknown meanwhile, which stops a variable that names itself.
      values.set(name, undefined);
      values.set(name, variables.get(name)?.replace(REFERENCE, valueOf));
    }
    const value = values.get(name);
    if (value !== undefined && (room -= value.length) > 0) return value;
    unknown.add(name);
    return reference;
  }

  const shifts: { filledEnd: number; growth: number; sourceEnd: number }[] = [];
  let growth = 0;
  const text = source.replace(REFERENCE, (reference, name: string, at: number) => {
    const value = valueOf(reference, name);
    growth += value.length - reference.length;
    shifts.push({ filledEnd: at + reference.length + growth, growth, sourceEnd: at + reference.length });
    return value;
  });

  function toSource(offset: number): number {
    const passed = shifts.findLastIndex(({ filledEnd }) => filledEnd <= offset);
    return Math.min(offset - (shifts[passed]?.growth ?? 0), shifts[passed + 1]?.sourceEnd ?? Infinity);
  }
  return { text, unknown, toSource };
}
