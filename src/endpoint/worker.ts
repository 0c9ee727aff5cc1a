import { workerData } from 'node:worker_threads';
import { offer } from '../index';
import { type EndpointHost, type EndpointSettings, Server } from './server';

const host: EndpointHost = offer<EndpointHost>(new Server(workerData as EndpointSettings, () => host));
