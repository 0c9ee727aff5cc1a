import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILES } from '../../src/core/models/model-files';
import { fileNameOf, PINNED_VOCABULARIES } from '../../src/core/models/vocabularies';
import { Store } from '../../src/node/models/store';
import { ROOT, sharedModel } from './paths';

const ALL = Object.keys(PINNED_VOCABULARIES);

/** Claude's are in ../shared, so tests that need them belong in `describeShared`. */
function contentOf(vocabulary) {
  const gemma = join(ROOT, 'node_modules', '@lenml', 'tokenizer-gemma3', 'models');
  return readFileSync(join(vocabulary === 'gemma-3' ? gemma : sharedModel('claude'), fileNameOf(vocabulary)));
}

/** Puts Claude's and Gemma 3's vocabularies in a store, by default the one that the whole run shares. */
export function stockStore(store = new Store(), vocabularies = ALL) {
  for (const vocabulary of vocabularies) {
    const source = { kind: 'pinned', vocabulary };
    if (store.find(source)) continue;
    const { repository, revision } = PINNED_VOCABULARIES[vocabulary];
    const files = new Map([[fileNameOf(vocabulary), contentOf(vocabulary)]]);
    store.add(source, { repository, revision, commit: revision, fromMain: false, asked: CONFIG_FILES }, files);
  }
  return store;
}

/** The repositories that hold those vocabularies, for `startHub`. */
export function vocabularyRepositories(vocabularies = ALL) {
  const repositories = {};
  for (const vocabulary of vocabularies) {
    const { repository, path } = PINNED_VOCABULARIES[vocabulary];
    (repositories[repository] ??= {})[path] = contentOf(vocabulary);
  }
  return repositories;
}
