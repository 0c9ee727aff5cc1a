import { join } from 'node:path';
import { createKey, DEFAULT_PORT, ENDPOINT_WORKER } from '../endpoint/defaults';
import type { EndpointHost, EndpointSettings, Server } from '../endpoint/server';
import { addedModels, resolveModel, Store, Thread } from '../index';
import { downloadsAloud } from './downloads';
import { complain, FAILED, say } from './output';

export async function serve(port = DEFAULT_PORT, extraModels: string[] = []): Promise<number> {
  const store = new Store();
  const added = [...addedModels(store), ...extraModels.map((name) => resolveModel(name).id)];
  const givenKey = process.env.PROMPTSCALE_API_KEY?.trim();
  const key = givenKey || createKey();
  const host: EndpointHost = { log: complain, ensure: downloadsAloud(store).retry };

  const settings: EndpointSettings = { store: store.path, models: { added } };
  const server = new Thread<Server>(join(__dirname, ENDPOINT_WORKER), settings, host);
  const listening = await server.remote.listen(port, key);
  if ('failure' in listening) {
    complain(`promptscale: ${listening.failure} Choose another with --port.`);
    server.stop();
    return FAILED;
  }
  say([`Listening on ${listening.address}`, `API key: ${givenKey ? 'taken from PROMPTSCALE_API_KEY' : key}`]);
  await server.ended;
  complain('promptscale: the server stopped unexpectedly.');
  return FAILED;
}
