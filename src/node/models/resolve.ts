import { homedir } from 'node:os';
import { basename, isAbsolute, resolve } from 'node:path';
import { ModelError } from '../../core/models/errors';
import { isRepository, type ModelEntry, Registry, type RegistrySettings, TEXT_MODEL } from '../../core/models/registry';
import { isFolder } from '../file-system';

/** The models that have names on this machine, where a user's additions may be folders. */
export function openRegistry({ added = [], details = {} }: Partial<RegistrySettings> = {}): Registry {
  return new Registry(new Map(added.map((name) => [name, entryFor(name)])), details);
}

/** The model that a user asks for: by name, as a hub repository, or as a folder. */
export function resolveModel(name: string, registry = openRegistry()): ModelEntry {
  const known = registry.named(name);
  if (known?.id.toLowerCase() === name.toLowerCase()) return known;
  const path = isFolder(name) ? resolve(name) : undefined;
  const entry = path ? (registry.named(path) ?? entryFor(path)) : (known ?? entryFor(name));
  if (!entry)
    throw new ModelError(
      'unknown-model',
      `Unknown model "${name}". Give a hosted id, ${TEXT_MODEL}, a hub repository (org/name) or a folder.`,
    );
  return { ...entry, ...registry.detailsFor([entry.id, name]) };
}

function entryFor(name: string): ModelEntry | undefined {
  const path = name.replace(/^~(?=[\\/])/, homedir);
  if (isAbsolute(path))
    return { id: resolve(path), label: basename(path), source: { kind: 'folder', path: resolve(path) } };
  if (!isRepository(name)) return undefined;
  return { id: name, label: name.split('/')[1]!, source: { kind: 'hub', repository: name, revision: 'main' } };
}
