import { formatCount } from '../core/views/wording';
import { isOnDisk } from '../node/models/locate';
import { Registry } from '../core/models/registry';
import { Store } from '../node/models/store';
import { say, table } from './output';
import { addedModels } from './counting';

export function listModels(): void {
  const store = new Store();
  const rows = new Registry({ added: addedModels(store) }).entries.map((entry) => [
    entry.id,
    entry.label,
    entry.contextWindow ? formatCount(entry.contextWindow) : '',
    entry.source.kind === 'built-in' ? 'built in' : isOnDisk(entry, store) ? 'on disk' : 'needs a download',
  ]);
  say(table([['ID', 'NAME', 'CONTEXT', 'FILES'], ...rows], 'llrl'));
}
