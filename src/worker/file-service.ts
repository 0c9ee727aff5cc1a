import { Chooser } from '../core/count/chooser';
import type { ModelLoader } from '../core/models/model';
import { fileTypeOf } from '../core/sources/file-type';
import { countFile } from '../node/files/count-file';
import { countListed, type FolderCount, folderCountOf } from '../node/files/count-folder';
import { listEachOnce } from '../node/files/list-files';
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

  async countFiles(settings: ModelSettings, root: string, paths: string[]): Promise<FolderCount> {
    const chooser = new Chooser(this.loader, openRegistry(settings), { chosen: settings.chosen, standIn: true });
    const listings = listEachOnce(paths);
    const files = listings.flatMap((own) => own.files);
    // A path that was both asked for and met in a folder is not skipped.
    const counted = new Set(files.map(({ path }) => path));
    const skipped = listings.flatMap((own) => own.skipped).filter(({ path }) => !counted.has(path));
    const counts = await countListed(
      { files, skipped },
      {
        count: (path) => countFile(path, { type: fileTypeOf(path), chooser, ensure: this.host().ensure }),
        onProgress: (done, total) => void this.host().progress(done, total),
      },
    );
    return folderCountOf(root, counts);
  }
}
