import { createKey, DEFAULT_PORT } from '../endpoint/defaults';
import { type EndpointHost, Server } from '../endpoint/server';
import { Registry } from '../models/registry';
import { Store } from '../models/store';
import { complain, FAILED, say } from './output';
import { addedModels, downloadAloud } from './session';

export async function serve(port = DEFAULT_PORT, extraModels: string[] = []): Promise<number> {
  const store = new Store();
  const added = [...addedModels(store), ...extraModels.map((name) => new Registry().resolve(name).id)];
  const givenKey = process.env.PROMPTSCALE_API_KEY?.trim();
  const key = givenKey || createKey();
  const host: EndpointHost = {
    log: complain,
    async fetchModel(entry) {
      try {
        return void (await downloadAloud(entry, store));
      } catch (error) {
        complain((error as Error).message);
        return (error as Error).message;
      }
    },
  };

  const listening = await new Server({ store: store.path, models: { added } }, () => host).listen(port, key);
  if ('failure' in listening) {
    complain(`promptscale: ${listening.failure} Choose another with --port.`);
    return FAILED;
  }
  say([`Listening on ${listening.address}`, `API key: ${givenKey ? 'taken from PROMPTSCALE_API_KEY' : key}`]);
  return 0;
}
