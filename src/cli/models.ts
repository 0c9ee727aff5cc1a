import { addedModels, formatCount, isOnDisk, openRegistry, PRICED_ON, Store } from '../index';
import { complain, say, table } from './output';

export function listModels(): void {
  const store = new Store();
  const registry = openRegistry({ added: addedModels(store) });
  const rows = registry.entries.map((entry) => {
    const { contextWindow, inputPrice } = registry.detailsOf(entry);
    return [
      entry.id,
      entry.label,
      contextWindow ? formatCount(contextWindow) : '',
      inputPrice?.toFixed(2) ?? '',
      entry.source.kind === 'built-in' ? 'built in' : isOnDisk(entry, store) ? 'on disk' : 'needs a download',
    ];
  });
  say(table([['ID', 'NAME', 'CONTEXT', '$/M IN', 'FILES'], ...rows], 'llrrl'));
  complain(`Other versions of Claude, GPT and Gemini answer to their names too. Prices are as listed on ${PRICED_ON}.`);
}
