import { type Limits, withLimits } from '../python/budget';
import type { Str } from '../python/traced';
import type { Value } from '../python/values';
import { GLOBALS } from './globals';
import { parseTemplate } from './parse';
import { type Rendering, Scope } from './scope';
import { compileBlock, type Run } from './statements';

const UNLIMITED: Limits = { steps: Infinity, length: Infinity };

/** A Jinja template, run as transformers runs it. Every failure is a `PythonError`. */
export class Template {
  private readonly run: Run;

  constructor(source: string) {
    this.run = withLimits(UNLIMITED, () => compileBlock(parseTemplate(source)));
  }

  /** The template's own top-level names are added to `variables`. */
  render(variables: Map<string, Value>, limits: Limits): Str {
    const rendering: Rendering = { origin: undefined, depth: 0, jump: undefined };
    const scope = new Scope(rendering, new Scope(rendering, undefined, GLOBALS), variables);
    return withLimits(limits, () => this.run(scope));
  }
}
