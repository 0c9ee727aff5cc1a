import { LRUCache } from 'lru-cache';
import { isAbsolute } from 'node:path';
import picomatch from 'picomatch';
import * as vscode from 'vscode';
import { DEFAULT_MODEL } from '../core/models/catalogue';
import { ModelError } from '../node/file-errors';
import { type ModelEntry, Registry, type RegistrySettings } from '../core/models/registry';

export const SECTION = 'promptscale';

export function configuration(scope?: vscode.ConfigurationScope): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(SECTION, scope);
}

/** A setting as the user has it, whatever a workspace says. */
export function userSetting<T>(name: string): T | undefined {
  return configuration().inspect<T>(name)?.globalValue;
}

export function registrySettings(): RegistrySettings {
  const added = userSetting<unknown>('addedModels');
  // Settings come as proxies, which cannot be sent to a worker.
  const details = JSON.parse(JSON.stringify(configuration().get('modelDetails') ?? {})) as RegistrySettings['details'];
  return { added: Array.isArray(added) ? added.filter((name) => typeof name === 'string') : [], details };
}

/** The chosen model, or why there is none. A workspace's choice never starts a download from outside the catalogue. */
export function chosenModel(registry: Registry): ModelEntry | string {
  const name = String(configuration().get('model') || DEFAULT_MODEL);
  const known = registry.named(name);
  if (known) return known;
  try {
    if (name === userSetting('model') || isAbsolute(name)) return registry.resolve(name);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
  }
  return `The setting ${SECTION}.model names "${name}", which is not a known or added model.`;
}

export async function chooseModel(id: string): Promise<void> {
  const inWorkspace = vscode.workspace.isTrusted && configuration().inspect('model')?.workspaceValue !== undefined;
  await configuration().update(
    'model',
    id,
    inWorkspace ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global,
  );
}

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
