import { ModelError } from '../../core/models/errors';
import { CONFIG_FILES, RANK_FILE, TOKENIZER_JSON, VOCABULARY_FILES } from '../../core/models/model-files';
import type { ModelEntry } from '../../core/models/registry';
import { fileNameOf, PINNED_VOCABULARIES, type PinnedVocabulary } from '../../core/models/vocabularies';
import { describeFileError } from '../file-system';
import { githubEndpoint, hubEndpoint, hubToken, offlineSwitch } from './hub-environment';
import { type StoredModel, unaskedIn } from './manifest';
import { proxiedFetch } from './proxy';
import type { RemoteFile } from './refusals';
import { isStorable, type Store } from './store';
import { fetchFile, type TransferOptions } from './transfer';

interface Revision {
  commit: string;
  files: Map<string, Buffer>;
}

/** A model that already counts is not worth a long wait. */
const COMPLETION_MS = 5000;

/**
 * Fetches a model's files at one commit, and stores all of them or none. A stored model is only completed.
 * The token and the proxy are by default the environment's.
 */
export async function download(entry: ModelEntry, store: Store, given: Partial<TransferOptions> = {}): Promise<void> {
  const { source, label } = entry;
  if (!isStorable(source)) return;
  const stored = store.find(source, true);
  if (stored) return complete(stored, store, given);

  const offline = offlineSwitch();
  if (offline) {
    const what = source.kind === 'pinned' ? `needs ${PINNED_VOCABULARIES[source.vocabulary].label}, which ` : '';
    throw new ModelError(
      'offline',
      `${label} ${what}is not on disk, and ${offline} forbids a download. Unset it to download the model.`,
    );
  }
  const options = withEnvironment(given);
  const { repository, revision } = source.kind === 'hub' ? source : PINNED_VOCABULARIES[source.vocabulary];
  const fetchAt = (wanted: string): Promise<Revision> =>
    source.kind === 'hub' ? fetchModel(repository, wanted, options) : fetchPinned(source.vocabulary, wanted, options);

  let fromMain = false;
  const { commit, files } = await fetchAt(revision).catch((error: unknown) => {
    if (!(error instanceof ModelError && error.code === 'revision-gone') || revision === 'main') throw error;
    fromMain = true;
    return fetchAt('main');
  });
  try {
    store.add(source, { repository, revision, commit, fromMain, asked: CONFIG_FILES }, files);
  } catch (error) {
    throw new ModelError(
      'download-failed',
      `Cannot save ${label} in ${store.path}: ${describeFileError(error)}. Mend that, or set PROMPTSCALE_CACHE to another folder.`,
    );
  }
}

/** Adds to a stored model the files that it never asked for, if they can be had. */
export async function complete(stored: StoredModel, store: Store, given: Partial<TransferOptions>): Promise<void> {
  const { repository, commit } = stored.manifest;
  const names = unaskedIn(stored.manifest);
  if (names.length === 0 || offlineSwitch()) return;
  try {
    const signal = AbortSignal.any([AbortSignal.timeout(COMPLETION_MS), ...(given.signal ? [given.signal] : [])]);
    const { files } = await fetchFiles(repository, commit, names, withEnvironment({ ...given, signal, waits: [] }));
    store.complete(stored, files);
  } catch {
    // The model counts as it is, and says where a file that it lacks may matter.
  }
}

function withEnvironment(given: Partial<TransferOptions>): TransferOptions {
  return { ...given, token: given.token ?? hubToken(), fetch: given.fetch ?? proxiedFetch() };
}

function onHub(repository: string, revision: string, name: string): RemoteFile {
  return { endpoint: hubEndpoint(), path: `${repository}/resolve/${revision}/${name}`, repository, revision, name };
}

async function fetchFiles(
  repository: string,
  revision: string,
  names: string[],
  options: TransferOptions,
): Promise<Revision> {
  const files = new Map<string, Buffer>();
  let commit: string | undefined;
  for (const name of names) {
    if (name === RANK_FILE && files.has(TOKENIZER_JSON)) continue;
    const file = await fetchFile(onHub(repository, commit ?? revision, name), options);
    commit ??= file.commit;
    if (file.data) files.set(name, file.data);
  }
  return { commit: commit ?? revision, files };
}

async function fetchModel(repository: string, revision: string, options: TransferOptions): Promise<Revision> {
  const fetched = await fetchFiles(repository, revision, [...CONFIG_FILES, ...VOCABULARY_FILES], options);
  if (VOCABULARY_FILES.some((name) => fetched.files.has(name))) return fetched;
  // A mirror says no more of a revision that it lacks than of a file.
  throw new ModelError(
    fetched.files.size === 0 && revision !== 'main' ? 'revision-gone' : 'download-failed',
    `${repository} has neither ${TOKENIZER_JSON} nor ${RANK_FILE}. Check the spelling; for a GGUF or other build, use the repository of the original model.`,
  );
}

async function fetchPinned(
  vocabulary: PinnedVocabulary,
  revision: string,
  options: TransferOptions,
): Promise<Revision> {
  const { host, repository, path, sha256, label } = PINNED_VOCABULARIES[vocabulary];
  const name = fileNameOf(vocabulary);
  const file = { ...onHub(repository, revision, path), name, sha256 };
  if (host === 'github') Object.assign(file, { endpoint: githubEndpoint(), path: `${repository}/${revision}/${path}` });
  const { data, commit } = await fetchFile(file, host === 'hub' ? options : { ...options, token: undefined });
  if (!data)
    throw new ModelError('revision-gone', `${file.endpoint} does not have ${label}, ${path} of ${repository}.`);
  return { commit: commit ?? revision, files: new Map([[name, data]]) };
}
