import { workerData } from 'node:worker_threads';
import { ModelLibrary } from '../models/library';
import { Store } from '../models/store';
import { offer } from './rpc';
import { CountService, type ServiceHost } from './service';

const library = new ModelLibrary(new Store((workerData as { store: string }).store), __dirname);
const host: ServiceHost = offer<ServiceHost>(new CountService(library, () => host));
