import { workerData } from 'node:worker_threads';
import { offer } from '../count/rpc';
import { Answerer, type EndpointHost, type EndpointSettings, listen } from './server';

/** In a worker, either counts heavy bodies for a server, or is the editor's server. */
export class EndpointWorker extends Answerer {
  listen(port: number, key: string): ReturnType<typeof listen> {
    return listen(port, key, workerData as EndpointSettings, host);
  }
}

const host: EndpointHost = offer<EndpointHost>(new EndpointWorker(workerData as EndpointSettings));
