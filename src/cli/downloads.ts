import { download, Downloader, type Store } from '../index';
import { complain } from './output';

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
