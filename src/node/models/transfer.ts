import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from '../../core/models/errors';
import { describeNetworkError, isMalformed, rootCauseOf } from '../network-error';
import type { Token } from './hub-environment';
import { endsWell, hasTag, whyNotTheFile } from './integrity';
import type { Fetch } from './proxy';
import { RetryableError, refusalOf, type RemoteFile } from './refusals';

export interface Progress {
  file: string;
  received: number;
  total?: number;
  /** Seconds that the host has asked to wait. */
  waiting?: number;
}

export interface TransferOptions {
  fetch: Fetch;
  /** Sent to the file's endpoint alone. */
  token?: Token;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The waits before each further try, in milliseconds. */
  waits?: number[];
}

export interface Fetched {
  /** Absent if the repository has no such file. */
  data: Buffer | undefined;
  commit: string | undefined;
  /** It came with no hash and no length, so a cut connection would have gone unnoticed. */
  mayBeCut?: boolean;
}

const MAX_REDIRECTS = 8;
const MAX_FILE_BYTES = 256 << 20;
const WAITS_MS = [250, 1000, 4000];
const MAX_WAIT_SECONDS = 60;
const STALL_MS = 30_000;
/** A larger file that has the right hash is not parsed to check it, which would hold up the editor. */
const MAX_PARSED_BYTES = 1 << 20;
/** Network errors that trying again would not cure. */
const PERMANENT = /^(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|ERR_INVALID)|CERT|^UNABLE_TO/;
/** A proxy that forbids the host, or wants another password. undici gives it no code of its own. */
const PROXY_REFUSAL = /^Proxy .*\(40[37]\)/;

/** Fetches one whole file. One that cannot be verified is fetched until two copies agree. */
export async function fetchFile(file: RemoteFile, options: TransferOptions): Promise<Fetched> {
  const fetched = await fetchWithRetries(file, options);
  if (!fetched.mayBeCut) return fetched;
  const again = await fetchWithRetries(file, options);
  if (again.data?.equals(fetched.data!)) return fetched;
  const third = await fetchWithRetries(file, options);
  if ([fetched, again].some(({ data }) => data && third.data?.equals(data))) return third;
  throw cutShort(file);
}

async function fetchWithRetries(file: RemoteFile, options: TransferOptions): Promise<Fetched> {
  for (const wait of options.waits ?? WAITS_MS) {
    try {
      return await fetchOnce(file, options);
    } catch (error) {
      if (!(error instanceof RetryableError) || error.seconds > MAX_WAIT_SECONDS) throw error;
      if (error.seconds > 0) options.onProgress?.({ file: file.name, received: 0, waiting: error.seconds });
      await sleep(Math.max(error.seconds * 1000, wait), undefined, { signal: options.signal });
    }
  }
  return fetchOnce(file, options);
}

async function fetchOnce(file: RemoteFile, options: TransferOptions): Promise<Fetched> {
  const { name, repository, endpoint } = file;
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error('no answer for 30 seconds')), STALL_MS);
  const signal = AbortSignal.any([stall.signal, ...(options.signal ? [options.signal] : [])]);
  let answered = false;
  try {
    const { response, commit, tag } = await follow(file, { ...options, signal });
    answered = true;
    if (!response.ok) {
      await response.body?.cancel();
      const refusal = refusalOf(response, file, options.token);
      if (refusal) throw refusal;
      return { data: undefined, commit };
    }

    const total = Number(response.headers.get('content-length')) || undefined;
    const chunks: Uint8Array[] = [];
    let received = 0;
    for await (const chunk of response.body ?? []) {
      timer.refresh();
      chunks.push(chunk);
      received += chunk.length;
      if (received > MAX_FILE_BYTES)
        throw new ModelError('download-failed', `${name} of ${repository} is over the limit of 256 MiB.`);
      options.onProgress?.({ file: name, received, total });
    }
    const data = Buffer.concat(chunks);
    const hash = file.sha256 ?? tag;
    verify(file, data, hash);
    const isFramed = total !== undefined || response.headers.has('transfer-encoding');
    return { data, commit, mayBeCut: !hash && !isFramed && !name.endsWith('.json') };
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof ModelError) throw error;
    const reason = describeNetworkError(error as Error, 'token');
    if (answered)
      throw new RetryableError(
        `The connection was cut while downloading ${name} of ${repository} (${reason}). Try again.`,
      );
    const unreached = `Cannot reach ${endpoint} to download ${repository} (${reason}). Check whether you are offline or need a proxy, then try again.`;
    const { code = '', message } = rootCauseOf(error as Error);
    throw isMalformed(error as Error) || PERMANENT.test(code) || PROXY_REFUSAL.test(message)
      ? new ModelError('download-failed', unreached)
      : new RetryableError(unreached);
  } finally {
    clearTimeout(timer);
  }
}

function verify(file: RemoteFile, data: Buffer, hash: string | undefined): void {
  const what = `${file.name} of ${file.repository}`;
  const reason = whyNotTheFile(data);
  if (reason) throw new ModelError('download-failed', `Cannot download ${what}. ${reason}`);
  if (hash && !hasTag(data, hash)) {
    const whose = file.sha256 ? 'its pinned' : "the hub's";
    throw new RetryableError(`${what} does not match ${whose} hash, so it was not kept. Try again.`);
  }
  if ((!hash || data.length < MAX_PARSED_BYTES) && !endsWell(file.name, data)) throw cutShort(file);
}

function cutShort({ name, repository }: RemoteFile): RetryableError {
  return new RetryableError(`${name} of ${repository} came cut short or malformed, so it was not kept. Try again.`);
}

/** Follows redirects by hand: the first answers carry the commit and the tag, and only the hub may see the token. */
async function follow(
  { endpoint, path }: RemoteFile,
  { fetch, token, signal }: TransferOptions,
): Promise<{ response: Response; commit?: string; tag?: string }> {
  let url = new URL(`${endpoint}/${path}`);
  const { origin } = url;
  let commit: string | undefined;
  let tag: string | undefined;

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const isHome = url.origin === origin;
    const response = await fetch(url, {
      redirect: 'manual',
      signal,
      headers: isHome && token ? { authorization: `Bearer ${token.value}` } : {},
    });
    const { headers, status } = response;
    if (isHome) {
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
  throw new ModelError('download-failed', `${endpoint} redirects in a circle. Check its address and any proxy.`);
}
