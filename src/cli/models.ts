import { formatCount } from '../count/wording';
import { isOnDisk } from '../models/locate';
import { Registry } from '../models/registry';
import { Store } from '../models/store';
import { say, table } from './output';
import { addedModels } from './session';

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
