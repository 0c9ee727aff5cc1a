import type { Budget } from '../core/budgets/budget';
import { Judge, type Verdict } from '../core/budgets/judge';
import type { Chooser } from '../core/count/chooser';
import type { PromptRun } from '../core/count/prompt-tokens';
import { holdsSeveral, type Status, type Summary } from '../core/count/report';
import type { Document } from '../core/document/document';
import { promptEntriesOf } from '../core/document/prompt-entries';
import type { Location } from '../core/location';
import type { ModelEntry } from '../core/models/registry';
import type { Problem } from '../core/problem';
import type { Range } from '../core/text/chunked-text';
import type { Position, Size } from '../core/text/source-text';
import { type Hint, hintsIn, type Hover, hoverAt } from '../core/views/annotations';
import { type Cursor, requestAt, TOP } from '../core/views/cursor';
import { datasetOf, type DatasetView } from '../core/views/dataset';
import { type NearbyRequest, requestsNear } from '../core/views/nearby';
import { type Opened, type Outline, outlineOf } from '../core/views/outline';
import { placeInCode, placeOf, promptHints, promptHover, type PromptList, promptListOf } from '../core/views/prompts';
import { type Removal, removalOf, type RemovalRefusal, type Target } from '../core/views/removal';
import { sessionOf, type SessionOverview } from '../core/views/session';

/** All that the breakdown shows of one version of a document. */
export interface Overview {
  file: string;
  status: Status;
  outline?: Outline;
  size?: Size;
  dataset?: DatasetView;
  session?: SessionOverview;
}

export interface PositionRange {
  start: Position;
  end: Position;
}

export type Question = keyof Questions;
export type Answer<Name extends Question> = ReturnType<Questions[Name]>;

/** What can be asked about an open document. Its report is too large to hand over, so answers are small parts of it. */
export class Questions {
  constructor(
    private readonly document: Document,
    private readonly chooserWith: (model: ModelEntry) => Chooser,
    /** The document as its budgets count it. */
    private readonly judged: () => Document,
    /** Why a file that is followed on disk could not be read. */
    private readonly unreadable?: Problem,
  ) {}

  /** Parsing code takes a while at first, so a file's first total can be had with `skipsPrompts`. */
  status(selections: PositionRange[] = [], cursor = TOP, skipsPrompts = false): Status {
    const { document, unreadable } = this;
    if (unreadable) return { error: unreadable, problems: [], missing: [], included: [] };
    const status = document.status();
    const { error } = status;
    const selected = error ? [] : selections.map((span) => document.tokensOf(this.rangeOf(span))!);
    const { holdsCode } = document;
    const place = holdsCode ? placeInCode(document, skipsPrompts ? undefined : this.offsetAt(cursor)) : undefined;
    return {
      ...status,
      errorLine: error && error.start >= 0 ? document.lineOf(error) : undefined,
      selected: selected.length > 0 ? selected.reduce((sum, tokens) => sum + tokens) : undefined,
      current:
        status.summary && holdsSeveral(status.summary) ? requestAt(document, cursor)?.outcome().summary : undefined,
      ...place,
      holdsCode,
      missing: [...status.missing, ...(place?.current?.missing ?? [])],
    };
  }

  hover(position: Position): Hover | undefined {
    const { document } = this;
    const offset = this.offsetAt(position);
    return (document.prompts && promptHover(document.prompts, offset)) ?? hoverAt(document, offset);
  }

  hints(span: PositionRange): Hint[] {
    const { document } = this;
    const range = this.rangeOf(span);
    return [...hintsIn(document, range), ...(document.prompts ? promptHints(document.prompts, range) : [])];
  }

  prompts(): PromptList {
    return promptListOf(this.document.prompts);
  }

  overview(opened: Opened, cursor: Cursor): Overview {
    const { document } = this;
    const offset = this.offsetAt(cursor);
    const call = document.prompts?.requestFor(offset);
    const tree =
      call?.report().tree ?? (document.session ? requestAt(document, cursor)?.tree : document.treeAt(offset));
    return {
      file: document.file.name,
      status: { ...this.status([], cursor), ...(call && placeOf(call)) },
      outline: tree && outlineOf(tree, opened, offset),
      size: document.cell ? undefined : document.index && document.text.size(),
      dataset: datasetOf(document),
      session: sessionOf(document, cursor),
    };
  }

  removal(target: Target, cursor: Position): Removal | RemovalRefusal {
    return removalOf(this.document, target, this.offsetAt(cursor));
  }

  requests(cursor: Cursor): NearbyRequest[] {
    return requestsNear(this.document, cursor);
  }

  /** The range of a location in this document. If it means some characters of a string, then just theirs. */
  pinpoint({ start, end, characters }: Location): Range {
    const { document } = this;
    // Only a count finds out the syntax.
    document.status();
    const within = characters && document.syntax?.rangeInString(document.text.slice(start, end), characters);
    return within ? { start: start + within.start, end: start + within.end } : { start, end };
  }

  /** The tokens in a range of a text or, given the cursor in a request, of its prompt. */
  tokensIn(range: Range, cursor?: Cursor): PromptRun | undefined {
    return (cursor ? requestAt(this.document, cursor)?.tokens : this.document.index)?.tokensIn(range);
  }

  /** How it stands against budgets. Nothing while it has no count, since the editor marks its mistakes anyway. */
  verdict(budgets: Budget[]): Verdict | undefined {
    const document = this.judged();
    const { summary, error } = document.status();
    if (error) return undefined;
    const judge = new Judge(budgets);
    const prompts = budgets.some(({ per }) => per === 'request') ? promptEntriesOf(document) : undefined;
    for (const entry of [...document.entries(), ...(prompts?.entries ?? [])]) judge.add(entry, document.lineOf);
    const problem = prompts?.problems[0];
    return judge.verdict(summary, problem && { line: document.lineOf(problem), message: problem.message }, document);
  }

  /** Its count with another model, or why it has none. */
  countWith(model: ModelEntry): Summary | string {
    const { summary, error } = this.document.copyWith(this.chooserWith(model)).status();
    return summary ?? error!.message;
  }

  private offsetAt(position: Position): number {
    return this.document.text.offsetAt(position);
  }

  private rangeOf({ start, end }: PositionRange): Range {
    return { start: this.offsetAt(start), end: this.offsetAt(end) };
  }
}
