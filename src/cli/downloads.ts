import { download, Downloader, type Store } from '../index';
import { complain } from './output';

/** The command line has no settings, so the repositories in the store are its added models. */
export function addedModels(store: Store): string[] {
  return store.list().flatMap(({ source }) => (source.kind === 'hub' ? source.repository : []));
}

/** Downloads that say what they are doing on standard error. */
export function downloadsAloud(store: Store): Downloader {
  return new Downloader((entry) => {
    complain(`Downloading ${entry.label}…`);
    return download(entry, store, {
      onProgress: ({ waiting }) => {
        if (waiting !== undefined) complain(`Waiting ${waiting} seconds, as the server asks.`);
      },
    });
  });
}
