import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// What the hub's own client would take from the environment.

export function hubEndpoint(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

export function isHubOffline(): boolean {
  return /^(?:1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
}

export function hubToken(): string | undefined {
  return process.env.HF_TOKEN?.trim() || readLine(join(hubHome(), 'token'));
}

/** The folder of a revision in the hub client's cache, which is only ever read. */
export function cachedSnapshot(repository: string, revision: string): string | undefined {
  const cache = process.env.HF_HUB_CACHE || join(hubHome(), 'hub');
  const root = join(cache, `models--${repository.replace('/', '--')}`);
  const folder = join(root, 'snapshots', readLine(join(root, 'refs', revision)) ?? revision);
  return existsSync(folder) ? folder : undefined;
}

function hubHome(): string {
  return process.env.HF_HOME || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
}

function readLine(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim() || undefined;
  } catch {
    return undefined;
  }
}
