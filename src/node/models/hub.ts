import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from '../../core/models/errors';
import { hubEndpoint } from './hub-environment';

export interface Progress {
  file: string;
  received: number;
  total?: number;
  /** Seconds that the hub's rate limit asks to wait. */
  waiting?: number;
}

export interface HubOptions {
  token?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface HubFile {
  /** Absent if the repository has no such file. */
  data: Buffer | undefined;
  commit: string | undefined;
}

class RateLimited extends ModelError {
  constructor(readonly seconds: number) {
    super(
      'rate-limited',
      `The hub's rate limit was reached. Try again in ${seconds} seconds, or set a hub token, which raises the limit.`,
    );
  }
}

const MAX_REDIRECTS = 8;
const MAX_FILE_BYTES = 256 << 20;
const MAX_WAITS = 2;
const MAX_WAIT_SECONDS = 60;
const STALL_MS = 30_000;

/** Fetches one file and checks it against the hub's tag. */
export async function fetchFile(
  repository: string,
  revision: string,
  file: string,
  options: HubOptions,
): Promise<HubFile> {
  for (let waits = 0; ; waits++) {
    try {
      return await fetchOnce(repository, revision, file, options);
    } catch (error) {
      if (!(error instanceof RateLimited) || waits === MAX_WAITS || error.seconds > MAX_WAIT_SECONDS) throw error;
      options.onProgress?.({ file, received: 0, waiting: error.seconds });
      await sleep(error.seconds * 1000, undefined, { signal: options.signal });
    }
  }
}

async function fetchOnce(repository: string, revision: string, file: string, options: HubOptions): Promise<HubFile> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error('no answer for 30 seconds')), STALL_MS);
  const signal = AbortSignal.any([stall.signal, ...(options.signal ? [options.signal] : [])]);
  let answered = false;
  try {
    const { response, commit, tag } = await follow(`${repository}/resolve/${revision}/${file}`, options.token, signal);
    answered = true;
    if (!response.ok) {
      await response.body?.cancel();
      if (response.headers.get('x-error-code') === 'EntryNotFound') return { data: undefined, commit };
      throw refusal(response, repository, revision);
    }

    const total = Number(response.headers.get('content-length')) || undefined;
    const chunks: Uint8Array[] = [];
    let received = 0;
    for await (const chunk of response.body ?? []) {
      timer.refresh();
      chunks.push(chunk);
      received += chunk.length;
      if (received > MAX_FILE_BYTES)
        throw new ModelError('download-failed', `${file} of ${repository} is over the limit of 256 MiB.`);
      options.onProgress?.({ file, received, total });
    }
    const data = Buffer.concat(chunks);
    if (tag && tag !== tagOf(data, tag.length)) {
      throw new ModelError(
        'download-failed',
        `${file} of ${repository} does not match the hub's hash, so it was not kept. Try again.`,
      );
    }
    return { data, commit };
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof ModelError) throw error;
    const { cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
    // A bad header's message would repeat the token.
    const reason =
      cause?.code ?? cause?.message ?? (error instanceof TypeError ? 'the address or the token is malformed' : message);
    throw new ModelError(
      'download-failed',
      answered
        ? `The connection was cut while downloading ${file} of ${repository} (${reason}). Try again.`
        : `Cannot reach ${hubEndpoint()} to download ${repository} (${reason}). Check whether you are offline or need a proxy, then try again.`,
    );
  } finally {
    clearTimeout(timer);
  }
}

/** Follows redirects by hand: the first answers carry the commit and the tag, and only the hub may see the token. */
async function follow(
  path: string,
  token: string | undefined,
  signal: AbortSignal,
): Promise<{ response: Response; commit?: string; tag?: string }> {
  let url = new URL(`${hubEndpoint()}/${path}`);
  const hubOrigin = url.origin;
  let commit: string | undefined;
  let tag: string | undefined;

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const atHub = url.origin === hubOrigin;
    const response = await fetch(url, {
      redirect: 'manual',
      signal,
      headers: atHub && token ? { authorization: `Bearer ${token}` } : {},
    });
    const { headers, status } = response;
    if (atHub) {
      commit ??= /^[0-9a-f]{40}$/.exec(headers.get('x-repo-commit') ?? '')?.[0];
      tag ??= /^(?:W\/)?"?([0-9a-f]{64}|[0-9a-f]{40})"?$/.exec(
        headers.get('x-linked-etag') ?? headers.get('etag') ?? '',
      )?.[1];
    }
    const location = headers.get('location');
    if (status < 300 || status >= 400 || !location) return { response, commit, tag };
    await response.body?.cancel();
    url = new URL(location, url);
  }
  throw new ModelError('download-failed', 'The hub redirects in a circle. Check HF_ENDPOINT and any proxy.');
}

function refusal({ status, headers }: Response, repository: string, revision: string): ModelError {
  const code = headers.get('x-error-code');
  if (code === 'RevisionNotFound') return new ModelError('revision-gone', `${repository} has no revision ${revision}.`);
  if (code === 'GatedRepo') {
    return new ModelError(
      'needs-token',
      `${repository} is gated. Accept its terms at ${hubEndpoint()}/${repository}, then set a hub token (HF_TOKEN).`,
    );
  }
  if (code === 'RepoNotFound' || status === 401) {
    return new ModelError(
      'needs-token',
      `${repository} was not found on the hub. Check the spelling; if it is private, set a hub token (HF_TOKEN).`,
    );
  }
  if (status === 429) return new RateLimited(Number(/\bt=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1] ?? 300));
  return new ModelError('download-failed', `The hub answered ${status} for ${repository}. Try again later.`);
}

/** A file's SHA-256, or its git blob SHA-1. */
function tagOf(data: Buffer, digits: number): string {
  const hash = digits === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${data.length}\0`);
  return hash.update(data).digest('hex');
}
