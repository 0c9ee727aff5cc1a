import { createAdaptorServer } from '@hono/node-server';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Thread } from '../count/rpc';
import { ModelLibrary } from '../models/library';
import { type ModelEntry, Registry, type RegistrySettings } from '../models/registry';
import { Store } from '../models/store';
import { answer, servedModels } from './answer';
import { createApp } from './app';
import { ENDPOINT_WORKER } from './defaults';
import { type Answer, type Route, unavailable } from './protocol';

/** Larger bodies are counted on another thread, so that small ones are still answered. */
const HEAVY_BYTES = 128 * 1024;

export interface EndpointSettings {
  store: string;
  models: Partial<RegistrySettings>;
}

export interface EndpointHost {
  /** Downloads a model, and returns the cause if that fails. */
  fetchModel(entry: ModelEntry): Promise<string | undefined>;
  log(message: string): void;
}

/** Counts bodies. It runs beside the server and, for heavy ones, in a worker. */
export class Answerer {
  readonly registry: Registry;
  private readonly library: ModelLibrary;

  constructor(settings: EndpointSettings) {
    this.registry = new Registry(settings.models);
    this.library = new ModelLibrary(new Store(settings.store), __dirname);
  }

  answer(route: Route, body: Uint8Array): ReturnType<typeof answer> {
    return answer(route, body, this.library, this.registry);
  }
}

/** Listens on loopback. Returns the address, or why it could not. */
export async function listen(
  port: number,
  key: string,
  settings: EndpointSettings,
  host: EndpointHost,
): Promise<{ address: string } | { failure: string }> {
  const answerer = new Answerer(settings);
  const downloads = new Map<string, Promise<string | undefined>>();
  let heavy: Thread<Answerer> | undefined;

  function attempt(route: Route, body: Buffer): ReturnType<typeof answer> | Promise<ReturnType<typeof answer>> {
    if (body.length < HEAVY_BYTES) return answerer.answer(route, body);
    if (!heavy || heavy.stopped) heavy = new Thread(join(__dirname, ENDPOINT_WORKER), settings);
    return heavy.remote.answer(route, body);
  }

  function fetchOnce(entry: ModelEntry): Promise<string | undefined> {
    if (!downloads.has(entry.id))
      downloads.set(
        entry.id,
        host.fetchModel(entry).finally(() => downloads.delete(entry.id)),
      );
    return downloads.get(entry.id)!;
  }

  async function answerOrFetch(route: Route, body: Buffer): Promise<Answer> {
    let result = await attempt(route, body);
    if ('missing' in result && !(await fetchOnce(result.missing))) result = await attempt(route, body);
    if ('missing' in result) return unavailable(route);
    if (result.cause) host.log(result.cause);
    return result;
  }

  const app = createApp(key, {
    modelIds: () => servedModels(answerer.registry).map(({ id }) => id),
    answer: answerOrFetch,
  });
  const server = createAdaptorServer({ fetch: app.fetch, hostname: '127.0.0.1' });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return {
      failure: code === 'EADDRINUSE' ? `Port ${port} is already in use.` : `Cannot listen on port ${port}: ${message}.`,
    };
  }
  return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
