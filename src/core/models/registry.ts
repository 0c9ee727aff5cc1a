import { CATALOGUE, type CatalogueRow } from './catalogue';
import type { ModelDetails } from './details';

export type ModelSource =
  | { kind: 'built-in'; format: 'inkling' | 'none' }
  | { kind: 'hub'; repository: string; revision: string }
  | { kind: 'folder'; path: string };

/** A model that can be asked for, whether or not it is on disk. */
export interface ModelEntry extends ModelDetails {
  id: string;
  label: string;
  source: ModelSource;
  row?: CatalogueRow;
  /** It was asked for by its hosted id, so the hosted API's rules hold. Under any other name it is served elsewhere. */
  isHosted?: boolean;
  /** The reasoning effort that its host assumes when a request gives none. */
  defaultEffort?: string;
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

  /** `added` has each of the user's models under the name that the user gave. */
  constructor(added: Map<string, ModelEntry | undefined>, details: RegistrySettings['details']) {
    this.details = new Map(Object.entries(details).map(([name, value]) => [name.toLowerCase(), value]));
    for (const row of CATALOGUE) {
      const { id, label, repository, revision, contextWindow } = row;
      const source: ModelSource = row.builtIn
        ? { kind: 'built-in', format: 'inkling' }
        : { kind: 'hub', repository, revision };
      this.add({ id, label, source, contextWindow, row, isHosted: true }, [repository, repository.split('/')[1]!]);
    }
    this.add({ id: TEXT_MODEL, label: TEXT_MODEL, source: { kind: 'built-in', format: 'none' } }, []);
    for (const [name, entry] of added) if (entry && !this.named(name)) this.add(entry, [name, entry.label]);
  }

  /** The model that a request's `model` names, if any. */
  named(name: string): ModelEntry | undefined {
    return this.byName.get(name.toLowerCase());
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
    for (const name of [entry.id, ...aliases])
      if (!this.named(name))
        this.byName.set(name.toLowerCase(), name === entry.id ? detailed : { ...detailed, isHosted: false });
  }
}
