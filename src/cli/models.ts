import { formatCount } from '../core/views/wording';
import { isOnDisk } from '../node/models/locate';
import { openRegistry } from '../node/models/resolve';
import { Store } from '../node/models/store';
import { addedModels } from './downloads';
import { say, table } from './output';

export function listModels(): void {
  const store = new Store();
  const rows = openRegistry({ added: addedModels(store) }).entries.map((entry) => [
    entry.id,
    entry.label,
    entry.contextWindow ? formatCount(entry.contextWindow) : '',
    entry.source.kind === 'built-in' ? 'built in' : isOnDisk(entry, store) ? 'on disk' : 'needs a download',
  ]);
  say(table([['ID', 'NAME', 'CONTEXT', 'FILES'], ...rows], 'llrl'));
}
