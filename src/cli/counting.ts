import { DEFAULT_MODEL, DiskLoader, FileCounter, type Models, openRegistry, resolveModel, Store } from '../index';
import { addedModels, downloadsAloud } from './downloads';

/** The models for one run of a command. */
export function openModels(): Models {
  const store = new Store();
  return {
    loader: new DiskLoader(store, __dirname, { completes: true }),
    registry: openRegistry({ added: addedModels(store) }),
    ensure: downloadsAloud(store).ensure,
  };
}

/** `name` is that of `--model`, which overrides the model that a request names. */
export function counterFor(models: Models, name: string | undefined): FileCounter {
  const override = name === undefined ? undefined : resolveModel(name, models.registry);
  return new FileCounter(models, { chosen: override ?? resolveModel(DEFAULT_MODEL, models.registry), override });
}
