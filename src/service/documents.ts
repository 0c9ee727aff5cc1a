import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Chooser, Preferences } from '../core/count/chooser';
import { Document } from '../core/document/document';
import { DEFAULT_MODEL } from '../core/models/catalogue';
import type { ModelEntry } from '../core/models/registry';
import { errorAt, NOWHERE, type Problem } from '../core/problem';
import type { FileType } from '../core/sources/file-type';
import type { Environment } from '../core/sources/http/environments';
import type { Cell } from '../core/sources/notebook';
import { type Include, SourceFile } from '../core/sources/source-file';
import type { ChunkedText, Edit } from '../core/text/chunked-text';
import { warmUp } from '../core/tokenizer/warm-up';
import { type Cursor, requestAt } from '../core/views/cursor';
import type { GrowingFile } from '../node/files/growing-file';
import { failureOfFile } from '../node/files/read-text';
import type { Context } from './context';
import type { FoundRequest, NotFound } from './files/find-request';
import { Questions } from './questions';
import type { ModelOptions } from './settings/configuration';

export interface OpenOptions {
  type: FileType;
  /** The path by which settings apply to it. */
  path: string;
  /** The git revision that its text is from, if it is not the file at that path. */
  revision?: string;
  /** For a cell of a notebook, all its cells. It must be opened again when another changes. */
  cells?: Cell[];
  /** The name of a model that was picked for it. */
  picked?: string;
  /** The pick also takes the place of the chosen model, so it holds for a text too. */
  isPinned?: boolean;
}

interface OpenDocument {
  document: Document;
  options: OpenOptions;
  /** Present if its text comes from the disk, and not from edits. */
  onDisk?: GrowingFile;
  unreadable?: Problem;
  /** What its budgets are judged on, once that was asked for: itself or, if they take another model, a copy. */
  judged?: Document;
}

/** The first document's own count comes before the warming up. */
const WARM_UP_AFTER_MS = 100;

/** The documents that an editor has open. Their counts never wait for a download, so other models may stand in. */
export class Documents {
  private readonly opened = new Map<string, OpenDocument>();
  private warming: NodeJS.Timeout | undefined;

  constructor(private readonly context: Context) {}

  open(file: string, text: string, options: OpenOptions): void {
    const { configuration, loader } = this.context;
    // The settings may change while it is open.
    const environment: Environment = (name) => this.context.configuration.environmentOf(options.path)?.(name);
    const relatives = file === options.path ? this.context.host.files.logs(true).relativesOf(file) : undefined;
    const source = new SourceFile(file, text, options.type, this.includeFor(file, options), environment, relatives);
    source.cells = options.cells;
    const document = new Document(source, this.chooserFor(options));
    this.opened.set(file, { document, options });
    // V8 optimises the tokenizer's loops only once they have run, so they are run before a user waits for them.
    this.warming ??= setTimeout(
      () => warmUp(loader.load(configuration.registry.named(DEFAULT_MODEL)!)!.tokenizer),
      WARM_UP_AFTER_MS,
    );
  }

  follow(file: string, options: OpenOptions): void {
    if (!this.opened.has(file)) this.open(file, '', options);
    this.opened.get(file)!.onDisk = this.context.host.files.follow(file);
    this.edit(file, []);
  }

  edit(file: string, edits: Edit[]): void {
    // Should an edit fail, the next question must fail too, not get the count of a half-edited text.
    const open = this.opened.get(file)!;
    this.opened.delete(file);
    const made = open.onDisk ? editsFromDisk(open, open.onDisk) : edits;
    for (const document of new Set([open.document, open.judged ?? open.document])) {
      for (const edit of made) document.edit(edit);
      if (edits.length === 0) document.refresh();
    }
    this.opened.set(file, open);
  }

  close(file: string): void {
    this.opened.delete(file);
  }

  /** To be called when the settings or the models have changed. */
  recount(): void {
    for (const open of this.opened.values()) {
      open.document.useModels(this.chooserFor(open.options));
      open.judged = undefined;
    }
  }

  about(file: string): Questions {
    const open = this.opened.get(file)!;
    const chooserWith = (model: ModelEntry): Chooser => this.chooserFor(open.options, { model });
    return new Questions(open.document, chooserWith, () => (open.judged ??= this.forBudgets(open)), open.unreadable);
  }

  find(file: string, at: Cursor): FoundRequest[] | NotFound {
    const document = this.opened.get(file)?.document;
    const error = document?.status().error;
    const counted = document && requestAt(document, at);
    if (counted) return [{ counted, lineOf: document.lineOf }];
    return { file, error: { severity: 'error', message: error?.message ?? 'There is no request here.' } };
  }

  /** A document that is not opened under its path can include files only as a version of one in the workspace. */
  private includeFor(file: string, { path, revision }: OpenOptions): Include | undefined {
    const { configuration, host } = this.context;
    const folder = configuration.folderOf(path);
    if (file === path) return host.files.include({ path, root: folder?.root ?? dirname(path) });
    return folder && !folder.isVirtual
      ? host.files.include({ path, root: folder.root, version: { revision } })
      : undefined;
  }

  private forBudgets({ document, options }: OpenDocument): Document {
    const { path } = options;
    const preferences = this.context.configuration.judging(path).preferencesFor(path, { standIn: true });
    const isSame = isDeepStrictEqual(preferences, this.preferencesFor(options));
    return isSame ? document : document.copyWith(this.context.chooser(preferences));
  }

  private chooserFor(options: OpenOptions, more?: ModelOptions): Chooser {
    // As after a download, the host configures the service again once a new list is there.
    const onUnlisted = (): void => void this.context.prices.update();
    return this.context.chooser(this.preferencesFor(options, { onUnlisted, ...more }));
  }

  private preferencesFor({ path, picked, isPinned }: OpenOptions, more: ModelOptions = {}): Preferences {
    const { configuration } = this.context;
    const entry = picked ? configuration.registry.named(picked) : undefined;
    const options = { ...(isPinned ? { model: entry } : { picked: entry }), standIn: true, ...more };
    return configuration.preferencesFor(path, options);
  }
}

/** What brings a document up to date with its file. A file that cannot be read leaves it empty. */
function editsFromDisk(open: OpenDocument, file: GrowingFile): Edit[] {
  const { text: old } = open.document;
  try {
    const { text, isWhole } = file.read();
    open.unreadable = undefined;
    const shared = isWhole ? sharedLength(old, text) : 0;
    const edit = { start: isWhole ? shared : old.length, end: old.length, text: text.slice(shared) };
    return edit.start < edit.end || edit.text ? [edit] : [];
  } catch (error) {
    open.unreadable = errorAt(NOWHERE, 'unreadable', failureOfFile(error).message);
    return [{ start: 0, end: old.length, text: '' }];
  }
}

/** How much of its start a text shares with another. */
function sharedLength(old: ChunkedText, text: string): number {
  let shared = 0;
  for (const { text: chunk } of old.chunks) {
    if (!text.startsWith(chunk, shared))
      return shared + chunk.split('').findIndex((unit, at) => unit !== text[shared + at]);
    shared += chunk.length;
  }
  return shared;
}
