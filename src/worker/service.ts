import type { Budget } from '../core/budgets/budget';
import { judgeDocument, type Verdict } from '../core/budgets/judge';
import { Chooser, type Preferences } from '../core/count/chooser';
import type { CountedRequest } from '../core/count/counted-request';
import type { PromptRun } from '../core/count/prompt-tokens';
import type { Status, Summary } from '../core/count/report';
import type { RequestSize } from '../core/document/counter';
import { Document } from '../core/document/document';
import { TextCounter } from '../core/document/text-counter';
import { printNode } from '../core/json/node';
import { DEFAULT_MODEL } from '../core/models/catalogue';
import { promptText } from '../core/models/formats/prompt';
import type { ModelEntry, RegistrySettings } from '../core/models/registry';
import { compareRequests } from '../core/sessions/compare';
import { readableText } from '../core/sessions/readable';
import type { Comparison } from '../core/sessions/view';
import type { FileType } from '../core/sources/file-type';
import type { Include } from '../core/sources/source-file';
import type { Edit, Range } from '../core/text/chunked-text';
import type { Position, Size } from '../core/text/source-text';
import { warmUp } from '../core/tokenizer/warm-up';
import { type Hint, hintsIn, type Hover, hoverAt } from '../core/views/annotations';
import { datasetOf, type DatasetView } from '../core/views/dataset';
import { type Opened, type Outline, outlineOf } from '../core/views/outline';
import { type Removal, removalOf, type RemovalRefusal, type Target } from '../core/views/removal';
import { holdsSeveral } from '../core/views/result';
import { sessionOf, type SessionOverview } from '../core/views/session';
import { type FilePlace, includeFrom } from '../node/files/include';
import type { DiskLoader } from '../node/models/loader';
import { isOnDisk } from '../node/models/locate';
import { openRegistry } from '../node/models/resolve';

export interface ModelSettings extends RegistrySettings {
  chosen: ModelEntry;
}

/** All that the breakdown shows of one version of a document. */
export interface Overview {
  status: Status;
  outline?: Outline;
  size?: Size;
  dataset?: DatasetView;
  session?: SessionOverview;
}

/** A request, by its document and a place in it. */
export interface RequestAddress {
  id: string;
  at: Position;
}

export interface PositionRange {
  start: Position;
  end: Position;
}

/** The document that the worker was started for comes first. */
const WARM_UP_AFTER_MS = 100;
const MAX_LISTED = 1000;
const TOP: Position = { line: 0, character: 0 };

interface Open {
  document: Document;
  preferences: Partial<Preferences>;
  include: Include | undefined;
}

/** The worker's side: it keeps the open documents and their reports, and answers questions about them. */
export class CountService {
  private readonly open = new Map<string, Open>();
  private readonly arriving = new Map<string, string[]>();
  private registry = openRegistry();
  private chosen: ModelEntry | undefined;
  private warming: NodeJS.Timeout | undefined;

  constructor(private readonly loader: DiskLoader) {}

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

  status(id: string, selections: PositionRange[] = [], cursor = TOP): Status {
    const document = this.documentOf(id);
    const status = document.status();
    return {
      ...status,
      selected:
        selections.length > 0 ? document.tokensOf(selections.map((span) => rangeOf(document, span))) : undefined,
      current:
        status.summary && holdsSeveral(status.summary) ? this.requestAt(id, cursor)?.outcome().summary : undefined,
    };
  }

  hover(id: string, position: Position): Hover | undefined {
    const document = this.documentOf(id);
    return hoverAt(document, document.text.offsetAt(position));
  }

  hints(id: string, span: PositionRange): Hint[] {
    const document = this.documentOf(id);
    return hintsIn(document, rangeOf(document, span));
  }

  overview(id: string, opened: Opened, cursor: Position): Overview {
    const document = this.documentOf(id);
    const status = this.status(id, [], cursor);
    const offset = document.text.offsetAt(cursor);
    const tree = document.treeAt(offset);
    return {
      status,
      outline: tree && outlineOf(tree, opened, offset),
      size: document.counter instanceof TextCounter ? document.text.size() : undefined,
      dataset: datasetOf(document),
      session: sessionOf(document, offset),
    };
  }

  removal(id: string, target: Target, cursor: Position): Removal | RemovalRefusal {
    const document = this.documentOf(id);
    return removalOf(document, target, document.text.offsetAt(cursor));
  }

  /** The prompt of the request at the cursor, or why there is none. `fitted` says how close a fitted layout is. */
  prompt(id: string, cursor: Position): { text: string; fitted?: string } | { error: string } {
    const { error } = this.documentOf(id).status();
    const report = this.requestAt(id, cursor);
    if (!report) return { error: error?.message ?? 'There is no request here.' };
    const fitted = report.outcome().summary.caveats.find(({ code }) => code === 'fitted');
    return { text: promptText(report.prompt), fitted: fitted?.message };
  }

  /** The request at the cursor, as strict JSON with any variables filled in, and its count. */
  request(id: string, cursor: Position): { json: string; summary: Summary } | undefined {
    const report = this.requestAt(id, cursor);
    return report && { json: printNode(report.request.node), summary: report.outcome().summary };
  }

  /** A document's requests, the one at the cursor first and then those before it. */
  requests(id: string, cursor: Position): (Pick<RequestSize, 'label' | 'tokens' | 'basis'> & { at: Position })[] {
    const document = this.documentOf(id);
    if (!this.requestAt(id, cursor) && document.status().summary?.kind !== 'dataset') return [];
    const { text, session, counter } = document;
    const [sizes, offset] = [counter!.sizes(), text.offsetAt(cursor)];
    const here = session
      ? session.turnAt(offset).number - 1
      : Math.max(
          sizes.findLastIndex(({ start }) => start <= offset),
          0,
        );
    return [...sizes.slice(0, here + 1).reverse(), ...sizes.slice(here + 1)]
      .slice(0, MAX_LISTED)
      .map(({ label, tokens, basis, start }) => ({ label, tokens, basis, at: text.positionAt(start) }));
  }

  compare(...addresses: [earlier: RequestAddress, later: RequestAddress]): Comparison | undefined {
    const [earlier, later] = addresses.map(({ id, at }) => (this.open.has(id) ? this.requestAt(id, at) : undefined));
    return earlier && later && compareRequests(earlier, later);
  }

  /** A request as text in which a difference is easy to see. */
  readable(id: string, cursor: Position): string | undefined {
    const counted = this.requestAt(id, cursor);
    return counted && readableText(counted.request);
  }

  /** The tokens in a range of a text or, given the cursor in a request, of its prompt. */
  tokensIn(id: string, range: Range, cursor?: Position): PromptRun | undefined {
    const document = this.documentOf(id);
    if (document.status().error) return undefined;
    if (cursor !== undefined) return this.requestAt(id, cursor)?.tokens.tokensIn(range);
    return document.counter instanceof TextCounter ? document.counter.index.tokensIn(range) : undefined;
  }

  /** How a document stands against its budgets, or nothing while it cannot be counted. */
  judge(id: string, budgets: Budget[]): Verdict | undefined {
    return judgeDocument(this.documentOf(id), budgets);
  }

  onDisk(): string[] {
    return this.registry.entries.filter((entry) => isOnDisk(entry, this.loader.store)).map((entry) => entry.id);
  }

  /** A document's count with another model, or why it has none. */
  countWith(id: string, entry: ModelEntry): Summary | string {
    const { document, include } = this.open.get(id)!;
    const { summary, error } = new Document(
      document.wholeText(),
      document.type,
      this.chooserFor({ chosen: entry, override: entry }),
      include,
    ).status();
    return summary ?? error!.message;
  }

  /** The count of a body that is in no document, with the model that it names. */
  countBody(json: string): Status {
    return new Document(json, 'json', this.chooserFor({})).status();
  }

  /** V8 optimises the engine's loops only once they have run, so they are run before a user waits for them. */
  private warmUp(): void {
    warmUp(this.loader.load(this.registry.named(DEFAULT_MODEL)!)!.tokenizer);
  }

  private requestAt(id: string, cursor: Position): CountedRequest | undefined {
    const document = this.documentOf(id);
    return document.status().error ? undefined : document.requestAt(document.text.offsetAt(cursor));
  }

  private documentOf(id: string): Document {
    return this.open.get(id)!.document;
  }

  private chooserFor(preferences: Partial<Preferences>): Chooser {
    return new Chooser(this.loader, this.registry, { chosen: this.chosen!, standIn: true, ...preferences });
  }
}

function rangeOf({ text }: Document, { start, end }: PositionRange): Range {
  return { start: text.offsetAt(start), end: text.offsetAt(end) };
}
