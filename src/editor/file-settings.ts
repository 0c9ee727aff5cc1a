import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';
import * as vscode from 'vscode';
import { configuration } from './settings';

export function isCounted({ uri, isUntitled }: vscode.TextDocument): boolean {
  const globs = configuration(uri).get<string[]>('files', []);
  const excluded = globs.some((glob) => glob.startsWith('!') && matches(glob.slice(1), uri));
  const includes = globs.filter((glob) => !glob.startsWith('!'));
  return (
    globs.length > 0 &&
    (isUntitled || (!excluded && (includes.length === 0 || includes.some((glob) => matches(glob, uri)))))
  );
}

/** The lowest budget whose pattern matches a file. */
export function budgetOf({ uri }: vscode.TextDocument): number | undefined {
  const budgets = Object.entries(configuration(uri).get<Record<string, number>>('budgets') ?? {});
  const matching = budgets.filter(([glob, most]) => typeof most === 'number' && matches(glob, uri));
  return matching.length > 0 ? Math.min(...matching.map(([, most]) => most)) : undefined;
}

const matchers = new LRUCache<string, picomatch.Matcher>({
  max: 256,
  memoMethod: (glob) => picomatch(glob, { dot: true, basename: !glob.includes('/') }),
});

function matches(glob: string, uri: vscode.Uri): boolean {
  if (glob === '**' || glob === '') return glob !== '';
  return matchers.memo(glob)(vscode.workspace.asRelativePath(uri, false).replaceAll('\\', '/'));
}
