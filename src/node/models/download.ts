import { ModelError } from '../../core/models/errors';
import type { ModelEntry } from '../../core/models/registry';
import { describeFileError } from '../file-system';
import { fetchFile, type HubOptions } from './hub';
import { hubToken, isHubOffline } from './hub-environment';
import { CONFIG, MODEL_FILES, RANK_FILE, TOKENIZER_JSON, VOCABULARIES } from './model-folder';
import type { Store } from './store';

/** Fetches a hub model's files at one commit, and stores all of them or none. */
export async function download({ source, label }: ModelEntry, store: Store, given: HubOptions = {}): Promise<void> {
  if (source.kind !== 'hub') return;
  if (isHubOffline())
    throw new ModelError(
      'offline',
      `${label} is not on disk, and HF_HUB_OFFLINE forbids a download. Unset it to download the model.`,
    );
  const { repository, revision } = source;
  const options = { ...given, token: given.token ?? hubToken() };

  let fromMain = false;
  const { commit, files } = await fetchRevision(repository, revision, options).catch((error: unknown) => {
    if (!(error instanceof ModelError && error.code === 'revision-gone') || revision === 'main') throw error;
    fromMain = true;
    return fetchRevision(repository, 'main', options);
  });
  if (!VOCABULARIES.some((name) => files.has(name))) {
    throw new ModelError(
      'download-failed',
      `${repository} has neither ${TOKENIZER_JSON} nor ${RANK_FILE}. Use the repository of the original model.`,
    );
  }

  try {
    store.add({ repository, revision, commit, fromMain }, files);
  } catch (error) {
    throw new ModelError(
      'download-failed',
      `Cannot save ${label} in ${store.path}: ${describeFileError(error)}. Make room there, or set PROMPTSCALE_CACHE to another folder.`,
    );
  }
}

async function fetchRevision(
  repository: string,
  revision: string,
  options: HubOptions,
): Promise<{ commit: string; files: Map<string, Buffer> }> {
  const files = new Map<string, Buffer>();
  let commit: string | undefined;
  for (const name of MODEL_FILES) {
    if (name === RANK_FILE && files.has(TOKENIZER_JSON)) continue;
    const file = await fetchFile(repository, commit ?? revision, name, options);
    commit ??= file.commit;
    if (file.data) files.set(name, file.data);
    // A captive portal answers every address with its own page and no tag.
    if (name === CONFIG && file.data?.toString('utf8', 0, 64).trimStart().startsWith('<')) {
      throw new ModelError(
        'download-failed',
        `A web page came in place of ${name}. Check your network's sign-in page, proxy and HF_ENDPOINT.`,
      );
    }
  }
  return { commit: commit ?? revision, files };
}
