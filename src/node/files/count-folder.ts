import { join, relative, sep } from 'node:path';
import { isFolder } from '../../core/models/registry';
import type { FileCount } from './count-file';
import { type Found, listFiles } from './list-files';
import type { Summary } from '../../core/count/report';

const PROGRESS_INTERVAL_MS = 100;

/** A file or folder with its tokens. A file that could not be counted has an error and no number. */
export interface FolderNode {
  name: string;
  path: string;
  tokens: number;
  caveats: string[];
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

interface CountedFile {
  path: string;
  summary?: Pick<Summary, 'tokens' | 'caveats'>;
  error?: string;
}

function folderTree(root: string, files: CountedFile[]): FolderNode {
  const top: FolderNode = { name: root, path: root, tokens: 0, caveats: [], children: [] };
  const nodes = new Map<string, FolderNode>();
  for (const { path, summary, error } of files) {
    const names = relative(root, path).split(sep);
    const chain = [top];
    for (const name of names) {
      const parent = chain.at(-1)!;
      const childPath = join(parent.path, name);
      if (!nodes.has(childPath)) {
        nodes.set(childPath, { name, path: childPath, tokens: 0, caveats: [] });
        (parent.children ??= []).push(nodes.get(childPath)!);
      }
      chain.push(nodes.get(childPath)!);
    }
    const file = Object.assign(chain.pop()!, { tokens: summary?.tokens ?? 0, caveats: summary?.caveats ?? [], error });
    const caveat = error ? 'Some files could not be counted.' : file.caveats.length > 0 && 'Some counts are not exact.';
    for (const folder of chain) {
      folder.tokens += file.tokens;
      if (caveat && !folder.caveats.includes(caveat)) folder.caveats.push(caveat);
    }
  }
  for (const node of [top, ...nodes.values()]) node.children?.sort((a, b) => b.tokens - a.tokens);
  return top;
}
