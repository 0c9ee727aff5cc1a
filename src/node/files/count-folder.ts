import { join, relative, sep } from 'node:path';
import { type Basis, type Caveat, weakest } from '../../core/basis';
import type { Summary } from '../../core/count/report';
import { formatTokens, plural } from '../../core/views/wording';
import { isFolder } from '../file-system';
import type { FileCount } from './count-file';
import { type Found, listFiles } from './list-files';

const PROGRESS_INTERVAL_MS = 100;

/** A file or folder with its tokens. A file that could not be counted has an error and no number. */
export interface FolderNode {
  name: string;
  path: string;
  tokens: number;
  basis: Basis;
  /** Why a file's count is not exact. */
  caveats: Caveat[];
  error?: string;
  /** Heaviest first. Absent for a file. */
  children?: FolderNode[];
}

export interface FolderCount {
  tree: FolderNode;
  files: number;
  /** How many binary files were skipped. */
  binaries: number;
  models: string[];
}

export interface FolderWork {
  count(path: string): Promise<FileCount>;
  onProgress(done: number, total: number): void;
  onFile?(path: string, counted: FileCount): void;
}

/** Counts some files, and all that some folders hold, as a tree below `root`. */
export async function countFolder(root: string, paths: string[], work: FolderWork): Promise<FolderCount> {
  const found = paths.flatMap((path): Found[] => (isFolder(path) ? listFiles(path) : [{ path }]));
  const files: CountedFile[] = [];
  const models = new Set<string>();
  let reportedAt = Date.now();
  for (const [index, { path, error }] of found.entries()) {
    if (Date.now() - reportedAt > PROGRESS_INTERVAL_MS) {
      reportedAt = Date.now();
      work.onProgress(index, found.length);
    }
    const counted: FileCount = error
      ? { error: { severity: 'error', message: error }, remarks: [] }
      : await work.count(path);
    if (counted.binary) continue;
    work.onFile?.(path, counted);
    files.push({ path, summary: counted.summary, error: counted.error?.message });
    if (counted.summary) models.add(counted.summary.model.label);
  }
  return {
    tree: folderTree(root, files),
    files: files.length,
    binaries: found.length - files.length,
    models: [...models],
  };
}

export function describeFolderCount({ tree, models, files, binaries }: FolderCount): string {
  const skipped = binaries > 0 ? [`${plural(binaries, 'binary file')} skipped`] : [];
  return [formatTokens(tree), ...models, plural(files, 'file'), ...skipped].join(' · ');
}

interface CountedFile {
  path: string;
  summary?: Pick<Summary, 'tokens' | 'basis' | 'caveats'>;
  error?: string;
}

function folderTree(root: string, files: CountedFile[]): FolderNode {
  const top: FolderNode = { name: root, path: root, tokens: 0, basis: 'exact', caveats: [], children: [] };
  const nodes = new Map<string, FolderNode>();
  for (const { path, summary, error } of files) {
    const names = relative(root, path).split(sep);
    const chain = [top];
    for (const name of names) {
      const parent = chain.at(-1)!;
      const childPath = join(parent.path, name);
      if (!nodes.has(childPath)) {
        nodes.set(childPath, { name, path: childPath, tokens: 0, basis: 'exact', caveats: [] });
        (parent.children ??= []).push(nodes.get(childPath)!);
      }
      chain.push(nodes.get(childPath)!);
    }
    const { tokens = 0, basis = 'partial', caveats = [] } = summary ?? {};
    Object.assign(chain.pop()!, { tokens, basis, caveats, error });
    for (const folder of chain) {
      folder.tokens += tokens;
      folder.basis = weakest(folder.basis, basis);
    }
  }
  for (const node of [top, ...nodes.values()]) node.children?.sort((a, b) => b.tokens - a.tokens);
  return top;
}
