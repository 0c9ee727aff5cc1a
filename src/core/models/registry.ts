import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, resolve } from 'node:path';
import { CATALOGUE, type CatalogueRow } from './catalogue';
import { ModelError } from '../../node/file-errors';

export type ModelSource =
  | { kind: 'built-in'; format: 'inkling' | 'none' }
  | { kind: 'hub'; repository: string; revision: string }
  | { kind: 'folder'; path: string };

export interface ModelDetails {
  contextWindow?: number;
  /** Per million input tokens. */
  inputPrice?: number;
}

/** A model that can be asked for, whether or not it is on disk. */
export interface ModelEntry extends ModelDetails {
  id: string;
  label: string;
  source: ModelSource;
  row?: CatalogueRow;
}

export interface RegistrySettings {
  /** Hub repositories and folders. */
  added: string[];
  details: Record<string, ModelDetails>;
}

export const TEXT_MODEL = 'o200k_base';

const REPOSITORY = /^\w[\w.-]*\/\w[\w.-]*$/;

export function isRepository(name: string): boolean {
  return REPOSITORY.test(name) && !/--|\.\./.test(name);
}

/** The models that have names: the catalogue's, and those that the user has added. */
export class Registry {
  readonly entries: ModelEntry[] = [];
  private readonly byName = new Map<string, ModelEntry>();
  private readonly details: Map<string, ModelDetails>;

  constructor({ added = [], details = {} }: Partial<RegistrySettings> = {}) {
    this.details = new Map(Object.entries(details).map(([name, value]) => [name.toLowerCase(), value]));
    for (const row of CATALOGUE) {
      const { id, label, repository, revision, contextWindow } = row;
      const source: ModelSource = row.builtIn
        ? { kind: 'built-in', format: 'inkling' }
        : { kind: 'hub', repository, revision };
      this.add({ id, label, source, contextWindow, row }, [repository, repository.split('/')[1]!]);
    }
    this.add({ id: TEXT_MODEL, label: TEXT_MODEL, source: { kind: 'built-in', format: 'none' } }, []);
    for (const name of added) {
      const entry = this.named(name) ? undefined : entryFor(name);
      if (entry) this.add(entry, [name, entry.label]);
    }
  }

  /** The model that a request's `model` names, if any. */
  named(name: string): ModelEntry | undefined {
    return this.byName.get(name.toLowerCase());
  }

  /** The model that a user asks for: by name, as a hub repository, or as a folder. */
  resolve(name: string): ModelEntry {
    const known = this.named(name);
    if (known?.id.toLowerCase() === name.toLowerCase()) return known;
    const path = isFolder(name) ? resolve(name) : undefined;
    const entry = path ? (this.named(path) ?? entryFor(path)) : (known ?? entryFor(name));
    if (!entry)
      throw new ModelError(
        `Unknown model "${name}". Give a hosted id, ${TEXT_MODEL}, a hub repository (org/name) or a folder.`,
      );
    return { ...entry, ...this.detailsFor([entry.id, name]) };
  }

  /** What the user has set for a model, under any of its names. */
  detailsFor(names: string[]): ModelDetails {
    const set = names.map((name) => this.details.get(name.toLowerCase())).find(Boolean);
    const { contextWindow, inputPrice } = set ?? {};
    return {
      ...(typeof contextWindow === 'number' && contextWindow > 0 && { contextWindow }),
      ...(typeof inputPrice === 'number' && inputPrice >= 0 && { inputPrice }),
    };
  }

  private add(entry: ModelEntry, aliases: string[]): void {
    const detailed = { ...entry, ...this.detailsFor([entry.id, ...aliases, entry.label]) };
    this.entries.push(detailed);
    for (const name of [entry.id, ...aliases]) if (!this.named(name)) this.byName.set(name.toLowerCase(), detailed);
  }
}

function entryFor(name: string): ModelEntry | undefined {
  const path = name.replace(/^~(?=[\\/])/, homedir);
  if (isAbsolute(path))
    return { id: resolve(path), label: basename(path), source: { kind: 'folder', path: resolve(path) } };
  if (!isRepository(name)) return undefined;
  return { id: name, label: name.split('/')[1]!, source: { kind: 'hub', repository: name, revision: 'main' } };
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
