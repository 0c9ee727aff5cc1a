import { createAdaptorServer } from '@hono/node-server';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Thread } from '../node/thread';
import { ModelLibrary } from '../node/models/loader';
import { type ModelEntry, Registry, type RegistrySettings } from '../core/models/registry';
import { Store } from '../node/models/store';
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

type Attempt = ReturnType<typeof answer>;

/** The counting API. A second instance, which never listens, counts the heavy bodies in a worker. */
export class Server {
  private registry: Registry;
  private readonly library: ModelLibrary;
  private readonly downloads = new Map<string, Promise<string | undefined>>();
  private heavy: Thread<Server> | undefined;

  constructor(
    private settings: EndpointSettings,
    private readonly host: () => EndpointHost,
  ) {
    this.registry = new Registry(settings.models);
    this.library = new ModelLibrary(new Store(settings.store), __dirname);
  }

  /** Listens on loopback. Returns the address, or why it could not. */
  async listen(port: number, key: string): Promise<{ address: string } | { failure: string }> {
    const app = createApp(key, {
      modelIds: () => servedModels(this.registry).map(({ id }) => id),
      answer: (route, body) => this.answer(route, body),
    });
    const server = createAdaptorServer({ fetch: app.fetch, hostname: '127.0.0.1' });
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return {
        failure:
          code === 'EADDRINUSE' ? `Port ${port} is already in use.` : `Cannot listen on port ${port}: ${message}.`,
      };
    }
    return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  }

  useModels(models: EndpointSettings['models']): void {
    this.settings = { ...this.settings, models };
    this.registry = new Registry(models);
    this.library.refresh();
    if (this.heavy?.stopped === false) void this.heavy.remote.useModels.asEvent(models);
  }

  countHere(route: Route, body: Uint8Array): Attempt {
    return answer(route, body, this.library, this.registry);
  }

  private async answer(route: Route, body: Buffer): Promise<Answer> {
    let result = await this.count(route, body);
    if ('missing' in result && !(await this.fetchOnce(result.missing))) result = await this.count(route, body);
    if ('missing' in result) return unavailable(route);
    if (result.cause) void this.host().log(result.cause);
    return result;
  }

  private count(route: Route, body: Buffer): Attempt | Promise<Attempt> {
    if (body.length < HEAVY_BYTES) return this.countHere(route, body);
    if (!this.heavy || this.heavy.stopped) this.heavy = new Thread(join(__dirname, ENDPOINT_WORKER), this.settings);
    return this.heavy.remote.countHere(route, body);
  }

  private fetchOnce(entry: ModelEntry): Promise<string | undefined> {
    const { downloads } = this;
    if (!downloads.has(entry.id))
      downloads.set(
        entry.id,
        this.host()
          .fetchModel(entry)
          .finally(() => downloads.delete(entry.id)),
      );
    return downloads.get(entry.id)!;
  }
}
