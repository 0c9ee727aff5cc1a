import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// What the hub's own client would take from the environment.

/** An access token, and the words for where it was set. */
export interface Token {
  value: string;
  origin: string;
}

export function hubEndpoint(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

export function githubEndpoint(): string {
  return (process.env.PROMPTSCALE_GITHUB_ENDPOINT || 'https://raw.githubusercontent.com').replace(/\/+$/, '');
}

/** The variable that forbids downloads, if one does. */
export function offlineSwitch(): string | undefined {
  return ['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'].find((name) =>
    /^(?:1|true|yes|on)$/i.test(process.env[name] ?? ''),
  );
}

export function hubToken(): Token | undefined {
  const file = pathIn('HF_TOKEN_PATH') ?? join(hubHome(), 'token');
  const variable = ['HF_TOKEN', 'HUGGING_FACE_HUB_TOKEN'].find((name) => process.env[name]?.trim());
  const value = variable ? process.env[variable]!.trim() : readLine(file);
  return value ? { value, origin: `in ${variable ?? file}` } : undefined;
}

/** The folder of a revision in the hub client's cache, which is only ever read. */
export function cachedSnapshot(repository: string, revision: string): string | undefined {
  const cache = pathIn('HF_HUB_CACHE') ?? pathIn('HUGGINGFACE_HUB_CACHE') ?? join(hubHome(), 'hub');
  const root = join(cache, `models--${repository.replace('/', '--')}`);
  const folder = join(root, 'snapshots', readLine(join(root, 'refs', revision)) ?? revision);
  return existsSync(folder) ? folder : undefined;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=[\\/]|$)/, homedir);
}

function hubHome(): string {
  return pathIn('HF_HOME') ?? join(pathIn('XDG_CACHE_HOME') ?? join(homedir(), '.cache'), 'huggingface');
}

function pathIn(variable: string): string | undefined {
  return expandHome(process.env[variable] ?? '') || undefined;
}

function readLine(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim() || undefined;
  } catch {
    return undefined;
  }
}
