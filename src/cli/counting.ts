import { Chooser } from '../core/count/chooser';
import { fileTypeOf } from '../core/sources/file-type';
import { countFile, type FileCount } from '../node/files/count-file';
import { DEFAULT_MODEL } from '../core/models/catalogue';
import { download } from '../node/models/download';
import { ModelLibrary } from '../node/models/loader';
import { type ModelEntry, Registry } from '../core/models/registry';
import { Store } from '../node/models/store';
import { complain } from './output';

const STANDARD_INPUT = 0;

/** The command line has no settings, so the repositories in the store are its added models. */
export function addedModels(store: Store): string[] {
  return store.list().map(({ manifest }) => manifest.repository);
}

export function downloadAloud(entry: ModelEntry, store: Store): Promise<void> {
  complain(`Downloading ${entry.label}…`);
  return download(entry, store, {
    onProgress: ({ waiting }) => {
      if (waiting !== undefined) complain(`The hub's rate limit was reached; waiting ${waiting} seconds.`);
    },
  });
}

/** The models for one run of a command. */
export class Session {
  private readonly store = new Store();
  private readonly chooser: Chooser;
  /** A failed download is not tried again for each file. */
  private readonly downloads = new Map<string, Promise<void>>();

  constructor(model: string | undefined) {
    const registry = new Registry({ added: addedModels(this.store) });
    const override = model === undefined ? undefined : registry.resolve(model);
    this.chooser = new Chooser(new ModelLibrary(this.store, __dirname), registry, {
      chosen: override ?? registry.resolve(DEFAULT_MODEL),
      override,
    });
  }

  count(path: string, asText = false): Promise<FileCount> {
    return countFile(path === '-' ? STANDARD_INPUT : path, {
      type: asText ? 'text' : fileTypeOf(path),
      chooser: this.chooser,
      fetchModel: (entry) => {
        if (!this.downloads.has(entry.id)) this.downloads.set(entry.id, downloadAloud(entry, this.store));
        return this.downloads.get(entry.id)!;
      },
    });
  }
}
