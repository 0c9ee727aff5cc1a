import { workerData } from 'node:worker_threads';
import { ModelLibrary } from '../node/models/loader';
import { Store } from '../node/models/store';
import { offer } from '../node/thread';
import { CountService, type ServiceHost } from './service';

const library = new ModelLibrary(new Store((workerData as { store: string }).store), __dirname);
const host: ServiceHost = offer<ServiceHost>(new CountService(library, () => host));
