import type { Spliced } from './spliced';

const DEFINITION = /^[ \t]*@([^\s=]+)[ \t]*=(.*)$/gm;
const REFERENCE = /\{\{([^{}"\n]{1,256})\}\}/g;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const MAX_FILLED_LENGTH = 1 << 26;
const MAX_DEPTH = 200;

/** The `@name = value` lines of a file. Of two with one name, the last holds. */
export class Variables {
  private readonly written = new Map<string, string>();
  private readonly values = new Map<string, { text: string; unset: Set<string> } | undefined>();
  private room = MAX_FILLED_LENGTH;

  constructor(file: string) {
    for (const [, name, value] of file.matchAll(DEFINITION))
      this.written.set(
        name!,
        value!.trim().replace(/\\(.)/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped),
      );
  }

  /** Fills in a text. The names that have no value stay as written, and are added to `unset`. */
  fill(text: string, unset: Set<string>, depth = 0): string {
    return text.replace(REFERENCE, (reference, name: string) => this.valueOf(name.trim(), unset, depth) ?? reference);
  }

  /** As `fill`, for a piece of the source that starts at `start`. */
  splice(text: string, start: number, unset: Set<string>, into: Spliced): void {
    let copied = 0;
    for (const { 0: reference, index } of text.matchAll(REFERENCE)) {
      into.copy(text.slice(copied, index), start + copied);
      copied = index + reference.length;
      into.replace(this.fill(reference, unset), { start: start + index, end: start + copied });
    }
    into.copy(text.slice(copied), start + copied);
  }

  private valueOf(reference: string, unset: Set<string>, depth: number): string | undefined {
    const name = reference.replace(/^%/, '');
    const written = this.written.get(name);
    if (written !== undefined && !this.values.has(name) && depth < MAX_DEPTH) {
      // It has no value meanwhile, which stops a variable that names itself.
      this.values.set(name, undefined);
      const inner = new Set<string>();
      this.values.set(name, { text: this.fill(written, inner, depth + 1), unset: inner });
    }
    const value = this.values.get(name);
    if (!value || (this.room -= value.text.length) < 0) return void unset.add(name);
    for (const other of value.unset) unset.add(other);
    return name === reference ? value.text : encodeURIComponent(value.text.toWellFormed());
  }
}
