import envPaths from 'env-paths';
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { deserializeTables, serializeTables, type Tables, TABLES_VERSION } from '../../core/tokenizer/tables';
import { VOCABULARIES } from './model-folder';

/** The layout below and the manifest's fields. A new version gets a folder of its own and a migration. */
const STORE_VERSION = 1;
const MANIFEST = 'manifest.json';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

export interface Manifest {
  repository: string;
  /** The revision that was asked for, and the commit that came. */
  revision: string;
  commit: string;
  /** The pinned revision was gone, so this is `main`. */
  fromMain: boolean;
  files: Record<string, { size: number; sha256: string }>;
}

export interface StoredModel {
  folder: string;
  manifest: Manifest;
}

export function sha256(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex');
}

function defaultStorePath(): string {
  return resolve(process.env.PROMPTSCALE_CACHE || envPaths('promptscale', { suffix: '' }).cache);
}

/**
 * Downloaded models, shared by every window and command line. Whatever is written is first
 * written aside and then renamed, so a reader sees all of it or none.
 *
 *     v1/models/ORG--NAME@REVISION/   the original files and their manifest
 *     v1/compiled/                    tables, which can be thrown away
 *     v1/partial/                     writes under way
 */
export class Store {
  private readonly root: string;

  constructor(readonly path = defaultStorePath()) {
    this.root = join(path, `v${STORE_VERSION}`);
  }

  /** A stored model, if it is whole. The vocabulary is hashed only on request, because it is large. */
  find(repository: string, revision: string, thorough = false): StoredModel | undefined {
    return this.read(this.folderOf(repository, revision), thorough);
  }

  list(): StoredModel[] {
    return this.contentsOf('models').flatMap((folder) => this.read(folder, false) ?? []);
  }

  add(manifest: Omit<Manifest, 'files'>, files: Map<string, Uint8Array>): void {
    const { repository, revision } = manifest;
    const folder = this.folderOf(repository, revision);
    this.writeAside((partial) => {
      mkdirSync(partial);
      for (const [name, data] of files) writeFileSync(join(partial, name), data, { flush: true });
      const hashes = Object.fromEntries(
        Array.from(files, ([name, data]) => [name, { size: data.length, sha256: sha256(data) }]),
      );
      writeFileSync(join(partial, MANIFEST), JSON.stringify({ ...manifest, files: hashes }, null, 2), { flush: true });

      mkdirSync(dirname(folder), { recursive: true });
      if (existsSync(folder) && !this.find(repository, revision, true)) this.remove(folder);
      try {
        renameSync(partial, folder);
      } catch (error) {
        // Another window may have finished the same download first.
        if (!this.find(repository, revision)) throw error;
      }
    });
  }

  remove(folder: string): void {
    this.writeAside((aside) => existsSync(folder) && renameSync(folder, aside));
  }

  removeCompiled(): void {
    this.remove(join(this.root, 'compiled'));
  }

  readTables(key: string): Tables | undefined {
    try {
      const file = readFileSync(this.tablesPath(key));
      const body = file.subarray(0, -4);
      return crc32(body) === file.readUInt32LE(body.length) ? deserializeTables(body) : undefined;
    } catch {
      return undefined;
    }
  }

  writeTables(key: string, tables: Tables): void {
    const body = serializeTables(tables);
    const checksum = Buffer.alloc(4);
    checksum.writeUInt32LE(crc32(body));
    try {
      this.writeAside((partial) => {
        writeFileSync(partial, Buffer.concat([body, checksum]));
        mkdirSync(dirname(this.tablesPath(key)), { recursive: true });
        renameSync(partial, this.tablesPath(key));
      });
    } catch {
      // With a full or read-only store, the model is compiled on every start.
    }
  }

  private read(folder: string, thorough: boolean): StoredModel | undefined {
    try {
      const manifest = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')) as Manifest;
      const whole = Object.entries(manifest.files).every(([name, file]) =>
        !thorough && VOCABULARIES.includes(name)
          ? statSync(join(folder, name)).size === file.size
          : sha256(readFileSync(join(folder, name))) === file.sha256,
      );
      return whole ? { folder, manifest } : undefined;
    } catch {
      return undefined;
    }
  }

  private writeAside(write: (path: string) => unknown): void {
    mkdirSync(join(this.root, 'partial'), { recursive: true });
    for (const leftover of this.contentsOf('partial')) {
      const age = Date.now() - (statSync(leftover, { throwIfNoEntry: false })?.ctimeMs ?? 0);
      if (age > ABANDONED_AFTER_MS) rmSync(leftover, { recursive: true, force: true });
    }
    const path = join(this.root, 'partial', randomUUID());
    try {
      write(path);
    } finally {
      rmSync(path, { recursive: true, force: true });
    }
  }

  private contentsOf(name: string): string[] {
    const folder = join(this.root, name);
    return existsSync(folder) ? readdirSync(folder).map((entry) => join(folder, entry)) : [];
  }

  private folderOf(repository: string, revision: string): string {
    return join(this.root, 'models', `${repository.toLowerCase().replace('/', '--')}@${revision}`);
  }

  private tablesPath(key: string): string {
    return join(this.root, 'compiled', `${sha256(key).slice(0, 32)}.${TABLES_VERSION}.bin`);
  }
}
