import type * as vscode from 'vscode';
import type { Summary } from '../core/count/report';
import type { ModelEntry } from '../core/models/registry';
import type { Counts } from './counts';

/**
 * Counts a document with each model on disk, one question at a time so that keystrokes get their
 * turn. It stops when the document changes or `onCount` returns false.
 */
export async function compareModels(
  counts: Counts,
  document: vscode.TextDocument,
  onCount: (entry: ModelEntry, result: Summary | string) => boolean,
): Promise<void> {
  const { version } = document;
  const onDisk = await counts.tryAsk(document, (service) => service.onDisk());
  for (const entry of counts.registry.entries.filter(({ id }) => onDisk?.includes(id))) {
    const result = await counts.tryAsk(document, (service, id) => service.countWith(id, entry));
    if (result === undefined || document.version !== version || !onCount(entry, result)) return;
  }
}
