import { Chooser, type Preferences } from '../core/count/chooser';
import { Document } from '../core/document/document';
import { DEFAULT_MODEL } from '../core/models/catalogue';
import type { ModelEntry, RegistrySettings } from '../core/models/registry';
import type { FileType } from '../core/sources/file-type';
import type { Include } from '../core/sources/source-file';
import type { Edit } from '../core/text/chunked-text';
import { warmUp } from '../core/tokenizer/warm-up';
import { type FilePlace, includeFrom } from '../node/files/include';
import type { DiskLoader } from '../node/models/loader';
import { openRegistry } from '../node/models/resolve';

export interface ModelSettings extends RegistrySettings {
  chosen: ModelEntry;
}

/** The document that the worker was started for comes first. */
const WARM_UP_AFTER_MS = 100;

interface Open {
  document: Document;
  preferences: Partial<Preferences>;
  include: Include | undefined;
}

/** The worker's copies of the editor's documents, and the models that count them. */
export class OpenDocuments {
  protected readonly open = new Map<string, Open>();
  private readonly arriving = new Map<string, string[]>();
  protected registry = openRegistry();
  private chosen: ModelEntry | undefined;
  private warming: NodeJS.Timeout | undefined;

  constructor(protected readonly loader: DiskLoader) {}

  /** Also to be called when models on disk have changed. */
  configure(settings: ModelSettings): void {
    this.registry = openRegistry(settings);
    this.chosen = settings.chosen;
    this.loader.refresh();
    this.warming ??= setTimeout(() => this.warmUp(), WARM_UP_AFTER_MS);
    for (const { document, preferences } of this.open.values()) document.useModels(this.chooserFor(preferences));
  }

  /** A document comes over in slices, and `finishOpening` follows the last. */
  addSlice(id: string, slice: string, first: boolean): void {
    if (first) this.arriving.set(id, []);
    this.arriving.get(id)!.push(slice);
  }

  finishOpening(id: string, type: FileType, preferences: Partial<Preferences> = {}, place?: FilePlace): void {
    const text = this.arriving.get(id)?.join('') ?? '';
    this.arriving.delete(id);
    const include = place && includeFrom(place);
    this.open.set(id, {
      document: new Document(text, type, this.chooserFor(preferences), include),
      preferences,
      include,
    });
  }

  edit(id: string, edits: Edit[]): void {
    // No answer is awaited, so a failure must show at the next question, not pass as a wrong count.
    const open = this.open.get(id)!;
    this.open.delete(id);
    for (const edit of edits) open.document.edit(edit);
    this.open.set(id, open);
  }

  /** To be called when a file that a document includes has changed. */
  refresh(id: string): void {
    this.open.get(id)?.document.refresh();
  }

  close(id: string): void {
    this.open.delete(id);
    this.arriving.delete(id);
  }

  protected documentOf(id: string): Document {
    return this.open.get(id)!.document;
  }

  protected chooserFor(preferences: Partial<Preferences>): Chooser {
    return new Chooser(this.loader, this.registry, { chosen: this.chosen!, standIn: true, ...preferences });
  }

  /** V8 optimises the engine's loops only once they have run, so they are run before a user waits for them. */
  private warmUp(): void {
    warmUp(this.loader.load(this.registry.named(DEFAULT_MODEL)!)!.tokenizer);
  }
}
