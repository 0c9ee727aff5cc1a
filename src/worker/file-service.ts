import { Chooser } from '../core/count/chooser';
import type { ModelLoader } from '../core/models/model';
import { fileTypeOf } from '../core/sources/file-type';
import { countFile } from '../node/files/count-file';
import { countFolder, type FolderCount } from '../node/files/count-folder';
import type { Ensure } from '../node/models/ensure';
import { openRegistry } from '../node/models/resolve';
import type { ModelSettings } from './service';

/** What the worker asks of the thread that started it. */
export interface FileServiceHost {
  progress(done: number, total: number): void;
  ensure: Ensure;
}

/** The worker's side of counting files as they are saved. */
export class FileService {
  constructor(
    private readonly loader: ModelLoader,
    private readonly host: () => FileServiceHost,
  ) {}

  countFiles(settings: ModelSettings, root: string, paths: string[]): Promise<FolderCount> {
    const chooser = new Chooser(this.loader, openRegistry(settings), { chosen: settings.chosen, standIn: true });
    return countFolder(root, paths, {
      count: (path) => countFile(path, { type: fileTypeOf(path), chooser, ensure: this.host().ensure }),
      onProgress: (done, total) => void this.host().progress(done, total),
    });
  }
}
