/** The vocabularies whose compiled tables lie beside the bundles, as `NAME.bin`. */
export const BUILT_IN_VOCABULARIES = ['o200k_base', 'cl100k_base'] as const;

export type BuiltInVocabulary = (typeof BUILT_IN_VOCABULARIES)[number];

/** One file that a family of models shares. It may not be shipped, so it is downloaded and held to its hash. */
export interface PinnedFile {
  label: string;
  host: 'hub' | 'github';
  repository: string;
  revision: string;
  path: string;
  sha256: string;
}

const CTOK = {
  host: 'github',
  repository: 'sanderland/ctok',
  revision: '70872fd4981dc5990267923235b4114535bb4473',
} as const;

export const PINNED_VOCABULARIES = {
  'claude-v3': {
    ...CTOK,
    label: "Claude's vocabulary for 3 to 4.6",
    path: 'ctok/data/pieces_v3.json',
    sha256: 'db4bf1474d51e3474779a27bcc417b894289438e9d26c8a8bad6e800e76ae311',
  },
  'claude-v4.7': {
    ...CTOK,
    label: "Claude's vocabulary for 4.7 and later",
    path: 'ctok/data/pieces_v4_7.json',
    sha256: 'f027eb7228d1ac21c743d61963ecfdc5993e18c2cc4153fdd2f92d900776cf19',
  },
  'gemma-3': {
    label: "Gemini's vocabulary (Gemma 3)",
    host: 'hub',
    repository: 'unsloth/gemma-3-27b-it',
    revision: '7a5a3053dbd5d1d58e48159e87b9df2fc545a49a',
    path: 'tokenizer.json',
    sha256: '4667f2089529e8e7657cfb6d1c19910ae71ff5f28aa7ab2ff2763330affad795',
  },
} as const satisfies Record<string, PinnedFile>;

export type PinnedVocabulary = keyof typeof PINNED_VOCABULARIES;

export type VocabularyName = BuiltInVocabulary | PinnedVocabulary;

export function isBuiltIn(name: VocabularyName): name is BuiltInVocabulary {
  return !(name in PINNED_VOCABULARIES);
}

export function fileNameOf(name: PinnedVocabulary): string {
  return PINNED_VOCABULARIES[name].path.split('/').at(-1)!;
}
