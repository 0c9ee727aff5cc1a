import { Chooser } from '../core/count/chooser';
import { DEFAULT_MODEL } from '../core/models/catalogue';
import { fileTypeOf } from '../core/sources/file-type';
import { countFile, type FileCount, type FileOptions } from '../node/files/count-file';
import { DiskLoader } from '../node/models/loader';
import { openRegistry, resolveModel } from '../node/models/resolve';
import { Store } from '../node/models/store';
import { addedModels, downloadsAloud } from './downloads';

const STANDARD_INPUT = 0;

/** Counts files for one run of a command. */
export class FileCounter {
  private readonly store = new Store();
  private readonly downloads = downloadsAloud(this.store);
  private readonly chooser: Chooser;

  constructor(model: string | undefined) {
    const registry = openRegistry({ added: addedModels(this.store) });
    const override = model === undefined ? undefined : resolveModel(model, registry);
    this.chooser = new Chooser(new DiskLoader(this.store, __dirname), registry, {
      chosen: override ?? resolveModel(DEFAULT_MODEL, registry),
      override,
    });
  }

  count(path: string, asText = false, onRequest?: FileOptions['onRequest']): Promise<FileCount> {
    return countFile(path === '-' ? STANDARD_INPUT : path, {
      type: asText ? 'text' : fileTypeOf(path),
      chooser: this.chooser,
      onRequest,
      ensure: this.downloads.ensure,
    });
  }
}
