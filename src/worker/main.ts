import { workerData } from 'node:worker_threads';
import { DiskLoader } from '../node/models/loader';
import { Store } from '../node/models/store';
import { offer } from '../node/thread';
import { FileService, type FileServiceHost } from './file-service';
import { CountService } from './service';

const { store, job } = workerData as { store: string; job?: 'files' };
const loader = new DiskLoader(new Store(store), __dirname);
const host: FileServiceHost = offer<FileServiceHost>(
  job === 'files' ? new FileService(loader, () => host) : new CountService(loader),
);
