import { LRUCache } from 'lru-cache';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BUILT_IN_TABLES, INKLING_TOKENS } from '../../core/models/built-in';
import { CATALOGUE } from '../../core/models/catalogue';
import { ModelError } from '../../core/models/errors';
import { deepseekV4 } from '../../core/models/formats/deepseek';
import { inkling } from '../../core/models/formats/inkling';
import { kimiK3 } from '../../core/models/formats/kimi-k3';
import { noTemplate } from '../../core/models/formats/no-template';
import type { Format } from '../../core/models/formats/prompt';
import { templateFormat } from '../../core/models/formats/template-format';
import type { Model, ModelLoader } from '../../core/models/model';
import type { ModelEntry } from '../../core/models/registry';
import type { AddedToken } from '../../core/tokenizer/added-tokens';
import { ByteLevelTokenizer } from '../../core/tokenizer/byte-level';
import { compileTokenizerJson } from '../../core/tokenizer/compile-json';
import { compileRankFile, KIMI_PATTERN } from '../../core/tokenizer/compile-ranks';
import { LibraryTokenizer } from '../../core/tokenizer/hugging-face';
import { KimiTokenizer } from '../../core/tokenizer/kimi';
import { tokenizerOf } from '../../core/tokenizer/open';
import { deserializeTables, type Tables } from '../../core/tokenizer/tables';
import type { Tokenizer } from '../../core/tokenizer/tokenizer';
import type { TokenizerJson } from '../../core/tokenizer/tokenizer-json';
import { locate, type Location } from './locate';
import {
  CONFIG,
  fingerprint,
  MODEL_FILES,
  type ModelConfig,
  RANK_FILE,
  readConfig,
  readOrExplain,
  readText,
  TOKENIZER_JSON,
  vocabularyIn,
} from './model-folder';
import { sha256, type Store } from './store';

interface Vocabulary {
  tokenizer: Tokenizer;
  addedTokens: AddedToken[];
}

interface Loaded {
  model: Model;
  /** For a local folder, whose files may change: their fingerprints, and when those were last compared. */
  files: string;
  checkedAt: number;
}

/** Enough for the whole catalogue, so that comparing models loads each once. */
const MAX_LOADED = 14;
const RECHECK_MS = 1000;

const KIMI_RANKS = 163_584;
const KIMI_ADDED_TOKENS = 256;

const FORMATS_BY_MARKERS: [string[], Format][] = [
  [['｜DSML｜', '<｜latest_reminder｜>'], deepseekV4],
  [['<|open|>', '<|end_of_msg|>'], kimiK3],
];

/** Loads models from disk and keeps a bounded number of them. It never downloads. */
export class DiskLoader implements ModelLoader {
  private readonly models = new LRUCache<string, Loaded>({ max: MAX_LOADED });
  private readonly vocabularies = new LRUCache<string, Vocabulary>({ max: MAX_LOADED });
  private builtInTables: Tables | undefined;

  constructor(
    readonly store: Store,
    /** The folder that holds the built-in tables. */
    private readonly home: string,
  ) {}

  /** The model, or nothing if it must first be downloaded. */
  load(entry: ModelEntry): Model | undefined {
    const { source, id } = entry;
    const loaded = this.models.get(id);
    if (loaded && (source.kind !== 'folder' || Date.now() - loaded.checkedAt < RECHECK_MS)) return loaded.model;

    const files =
      source.kind === 'folder' ? MODEL_FILES.map((name) => fingerprint(join(source.path, name))).join() : '';
    const model = loaded?.files === files ? loaded.model : this.read(entry);
    if (model) this.models.set(id, { model, files, checkedAt: Date.now() });
    return model;
  }

  /** Looks at the disk again on the next load. */
  refresh(): void {
    this.models.clear();
  }

  private read(entry: ModelEntry): Model | undefined {
    const { source } = entry;
    if (source.kind === 'built-in') {
      const isInkling = source.format === 'inkling';
      return {
        tokenizer: this.builtIn(isInkling ? INKLING_TOKENS : []).tokenizer,
        format: isInkling ? inkling : noTemplate,
        caveats: [],
        notes: [],
      };
    }
    const location = locate(entry, this.store);
    if (!location) return undefined;
    const config = readConfig(location.folder);
    const vocabulary = this.vocabularyOf(location, config);
    if (!vocabulary) return undefined;
    const { caveat } = vocabulary.tokenizer;
    return {
      tokenizer: vocabulary.tokenizer,
      format: config.templates
        ? templateFormat(config.templates, config.specialTokens)
        : formatByMarkers(entry, location, vocabulary),
      caveats: caveat ? [{ code: 'tokenizer', message: caveat }] : [],
      notes: location.fromMain
        ? [`The pinned revision of ${entry.label} was not available, so the files of main were used.`]
        : [],
    };
  }

  private builtIn(addedTokens: AddedToken[]): Vocabulary {
    return this.remembered(JSON.stringify(addedTokens), () => {
      const path = join(this.home, BUILT_IN_TABLES);
      this.builtInTables ??= readOrExplain(path, () => deserializeTables(readFileSync(path)));
      return { tokenizer: new ByteLevelTokenizer(this.builtInTables, addedTokens), addedTokens };
    });
  }

  private vocabularyOf({ folder, stored }: Location, config: ModelConfig): Vocabulary | undefined {
    const path = vocabularyIn(folder);
    const declared = [...config.addedTokens.values()];
    if (!path) {
      // Inkling's config names o200k_base's free ids, and needs no vocabulary of its own.
      if (INKLING_TOKENS.every(({ content }) => declared.some((token) => token.content === content)))
        return this.builtIn(declared);
      throw new ModelError(
        'model-unreadable',
        `${folder} is not a model folder: it holds neither ${TOKENIZER_JSON} nor ${RANK_FILE}.`,
      );
    }

    const key = stored?.manifest.files[basename(path)]?.sha256 ?? fingerprint(path);
    const isRankFile = basename(path) === RANK_FILE;
    return this.remembered(key + fingerprint(join(folder, CONFIG)), () => {
      let tables = this.store.readTables(key);
      if (!tables) {
        if (stored && !this.store.find(stored.manifest.repository, stored.manifest.revision, true)) return undefined;
        const compiled = readOrExplain(path, () =>
          isRankFile ? compileRankFile(readText(path), KIMI_PATTERN) : readTokenizerJson(path, declared),
        );
        if ('tokenizer' in compiled) return compiled;
        this.store.writeTables(key, (tables = compiled));
      }
      if (isRankFile) return kimiVocabulary(tables, config);
      const addedTokens = mergeTokens(tables.addedTokens, declared);
      return { tokenizer: tokenizerOf(tables, addedTokens), addedTokens };
    });
  }

  private remembered<T extends Vocabulary | undefined>(key: string, make: () => T): Vocabulary | T {
    const vocabulary = this.vocabularies.get(key) ?? make();
    if (vocabulary) this.vocabularies.set(key, vocabulary);
    return vocabulary;
  }
}

function readTokenizerJson(path: string, declared: AddedToken[]): Tables | Vocabulary {
  const json = JSON.parse(readText(path)) as Partial<TokenizerJson> | null;
  if (!json?.model?.vocab) throw new Error('it has no vocabulary');
  const addedTokens = mergeTokens(json.added_tokens ?? [], declared);
  const tables = compileTokenizerJson(json as TokenizerJson);
  return (
    tables ?? {
      tokenizer: new LibraryTokenizer({ ...json, model: json.model, added_tokens: addedTokens }),
      addedTokens,
    }
  );
}

/** As in transformers, the config may add tokens to those of the tokenizer file. */
function mergeTokens(own: AddedToken[], declared: AddedToken[]): AddedToken[] {
  const known = new Set(own.map(({ content }) => content));
  return [...own, ...declared.filter(({ content }) => !known.has(content))];
}

function kimiVocabulary(tables: Tables, config: ModelConfig): Vocabulary {
  const addedTokens = Array.from({ length: KIMI_ADDED_TOKENS }, (_, index) => {
    const id = tables.size + index;
    return { content: config.addedTokens.get(id)?.content ?? `<|reserved_token_${id}|>` };
  });
  const caveat =
    tables.size === KIMI_RANKS
      ? undefined
      : "A rank file holds no splitting rules, and Kimi's were assumed for this one.";
  return { tokenizer: new KimiTokenizer(new ByteLevelTokenizer(tables, addedTokens), caveat), addedTokens };
}

function formatByMarkers({ source, row }: ModelEntry, { folder }: Location, { addedTokens }: Vocabulary): Format {
  const contents = new Set(addedTokens.map(({ content }) => content));
  const format = FORMATS_BY_MARKERS.find(([markers]) => markers.every((marker) => contents.has(marker)))?.[1];
  if (!format || row || source.kind !== 'hub') return format ?? noTemplate;

  const hash = sha256(readFileSync(vocabularyIn(folder)!));
  if (CATALOGUE.some(({ vocabularyHash }) => vocabularyHash && hash.startsWith(vocabularyHash))) return format;
  return {
    ...format,
    caveat: {
      code: 'assumed-format',
      message: 'The prompt format was recognised by its markers, and this repository may use a later version of it.',
    },
  };
}
