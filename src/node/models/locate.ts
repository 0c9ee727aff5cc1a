import type { ModelEntry } from '../../core/models/registry';
import { cachedSnapshot, isHubOffline } from './hub-environment';
import { readConfig, vocabularyIn } from './model-folder';
import type { Store, StoredModel } from './store';

/** Where a model's files are. */
export interface Location {
  folder: string;
  stored?: StoredModel;
  /** These are the files of `main`, not of the pinned revision. */
  fromMain?: boolean;
}

/** Looks in the store, then in the hub client's cache. A built-in model has no files. */
export function locate({ source, row }: ModelEntry, store: Store): Location | undefined {
  if (source.kind === 'built-in') return undefined;
  if (source.kind === 'folder') return { folder: source.path };

  const stored = store.find(source.repository, source.revision);
  if (stored) return { folder: stored.folder, stored, fromMain: stored.manifest.fromMain };

  for (const revision of isHubOffline() ? [source.revision, 'main'] : [source.revision]) {
    const folder = cachedSnapshot(source.repository, revision);
    if (folder && isComplete(folder, row?.hasTemplate ?? !isHubOffline()))
      return { folder, fromMain: revision !== source.revision };
  }
  return undefined;
}

export function isOnDisk(entry: ModelEntry, store: Store): boolean {
  return entry.source.kind === 'built-in' || locate(entry, store) !== undefined;
}

/** A snapshot holds only the files that someone asked for, so a missing one may well exist on the hub. */
function isComplete(folder: string, needsTemplate: boolean): boolean {
  try {
    const { templates, specialTokens, addedTokens } = readConfig(folder);
    const hasConfig = templates !== undefined || specialTokens.size + addedTokens.size > 0 || isHubOffline();
    const usable = templates !== undefined && !/\{%-?\s*include\b/.test(templates.default ?? '');
    return vocabularyIn(folder) !== undefined && hasConfig && (usable || !needsTemplate);
  } catch {
    return false;
  }
}
