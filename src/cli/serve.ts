import { createKey, DEFAULT_PORT } from '../endpoint/defaults';
import { listen } from '../endpoint/server';
import { Registry } from '../models/registry';
import { Store } from '../models/store';
import { complain, FAILED, say } from './output';
import { addedModels, downloadAloud } from './session';

export async function serve(port = DEFAULT_PORT, extraModels: string[] = []): Promise<number> {
  const store = new Store();
  const added = [...addedModels(store), ...extraModels.map((name) => new Registry().resolve(name).id)];
  const givenKey = process.env.PROMPTSCALE_API_KEY?.trim();
  const key = givenKey || createKey();

  const listening = await listen(
    port,
    key,
    { store: store.path, models: { added } },
    {
      log: complain,
      fetchModel: (entry) =>
        downloadAloud(entry, store).then(
          () => undefined,
          ({ message }: Error) => {
            complain(message);
            return message;
          },
        ),
    },
  );
  if ('failure' in listening) {
    complain(`promptscale: ${listening.failure} Choose another with --port.`);
    return FAILED;
  }
  say([`Listening on ${listening.address}`, `API key: ${givenKey ? 'taken from PROMPTSCALE_API_KEY' : key}`]);
  return 0;
}
