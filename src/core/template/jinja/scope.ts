import { Callable } from '../python/objects';
import type { Origin } from '../python/traced';
import { equals, PythonObject, Undefined, type Value } from '../python/values';

/** What one rendering shares across its scopes. */
export interface Rendering {
  /** The part of the request that the innermost loop is on. */
  origin: Origin | undefined;
  /** How many macro calls are open. */
  depth: number;
  /** A loop control that has not reached its loop yet. */
  jump: 'Break' | 'Continue' | undefined;
}

export class Scope {
  constructor(
    readonly rendering: Rendering,
    private readonly parent?: Scope,
    private names?: Map<string, Value>,
  ) {}

  child(): Scope {
    return new Scope(this.rendering, this);
  }

  get(name: string): Value {
    const value = this.names?.get(name);
    if (value !== undefined) return value;
    return this.parent ? this.parent.get(name) : new Undefined(name);
  }

  set(name: string, value: Value): void {
    (this.names ??= new Map()).set(name, value);
  }
}

export class Namespace extends PythonObject {
  readonly typeName = 'Namespace';

  constructor(readonly fields: Map<unknown, Value>) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return this.fields.get(name);
  }
}

/** The `loop` variable. */
export class Loop extends PythonObject {
  readonly typeName = 'LoopContext';
  index = 0;
  private lastSeen: Value[] | undefined;

  constructor(private readonly items: Value[]) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const { index, items } = this;
    switch (name) {
      case 'index0':
        return index;
      case 'index':
        return index + 1;
      case 'first':
        return index === 0;
      case 'last':
        return index === items.length - 1;
      case 'length':
        return items.length;
      case 'revindex':
        return items.length - index;
      case 'revindex0':
        return items.length - index - 1;
      case 'previtem':
        return items[index - 1];
      case 'nextitem':
        return items[index + 1];
      case 'depth':
        return 1;
      case 'depth0':
        return 0;
      case 'cycle':
        return new Callable((values) => values[index % values.length] ?? null);
      case 'changed':
        return new Callable((values) => {
          const changed = !this.lastSeen || !equals(this.lastSeen, values);
          this.lastSeen = values;
          return changed;
        });
      default:
        return undefined;
    }
  }
}
