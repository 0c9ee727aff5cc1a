import type { Chooser } from '../count/chooser';
import { errorAt, NOWHERE, type Range, type Row, type Status, type Summary } from '../count/report';
import type { RequestReport } from '../count/counted-request';
import { sectionRows } from '../count/sections';
import { ModelError, ModelMissing } from '../models/errors';
import { mayHoldRequest } from '../request/bodies';
import { detect, type Detected, HEAD_LENGTH, mayBeStructured } from '../sources/detect';
import type { FileType } from '../sources/file-type';
import type { Edit } from '../text/chunked-text';
import { SourceText } from '../text/source-text';
import { TokenizerError } from '../tokenizer/tokenizer';
import type { Counter } from './counter';
import { HttpCounter, JsonCounter } from './records-counter';
import { LinesCounter } from './entries-counter';
import { TextCounter } from './text-counter';

/** Up to this length, every edit checks what kind of document it has made. */
const SMALL = 1 << 15;
const LARGE_EDIT = 256;
const NEARBY = 64;

/** The one way in: a text of any kind, and its count, kept current under edits. */
export class Document {
  readonly text: SourceText;
  private kind: Detected['kind'] | undefined;
  private current: Counter | undefined;
  private mayHaveChangedKind = true;
  private counted: Status | undefined;
  private lastGood: Summary | undefined;
  private sectionTree: Row | undefined;

  constructor(
    /** The whole text while no edit has been made, which saves joining it again. */
    private unedited: string | undefined,
    readonly type: FileType,
    private chooser: Chooser,
  ) {
    this.text = new SourceText(unedited ?? '');
  }

  /** Valid after `status` has given a summary. */
  get counter(): Counter | undefined {
    return this.current;
  }

  useModels(chooser: Chooser): void {
    this.chooser = chooser;
    this.reset();
  }

  edit(edit: Edit): void {
    const removed = edit.end - edit.start;
    const replacesAll = removed > 0 && removed >= this.text.length * 0.9;
    this.text.edit(edit);
    this.unedited = this.counted = this.sectionTree = undefined;
    if (replacesAll) {
      this.kind = undefined;
      this.reset();
    }
    this.current?.edit(edit);

    const nearby = (): string =>
      this.text.slice(Math.max(edit.start - NEARBY, 0), edit.start + edit.text.length + NEARBY);
    this.mayHaveChangedKind ||=
      this.text.length <= SMALL ||
      (this.kind === 'text'
        ? edit.start < NEARBY || removed + edit.text.length > LARGE_EDIT || mayHoldRequest(nearby())
        : removed > this.text.length);
  }

  status(): Status {
    return (this.counted ??= this.count());
  }

  /** The tokens of several selections together. */
  tokensOf(ranges: Range[]): number | undefined {
    const { error } = this.status();
    return error ? undefined : ranges.reduce((sum, range) => sum + this.current!.tokensOf(range), 0);
  }

  /** The request at an offset. In a document of one request, that one wherever the offset is. */
  reportAt(offset: number): RequestReport | undefined {
    return this.status().summary && this.current!.reportsIn({ start: offset, end: offset })[0];
  }

  /** The breakdown that applies at an offset, if there is one. */
  treeAt(offset: number): Row | undefined {
    const { summary, error } = this.status();
    if (this.type !== 'markdown' || !(this.current instanceof TextCounter) || !summary || error)
      return this.reportAt(offset)?.tree;
    return (this.sectionTree ??= {
      kind: 'total',
      label: 'Total',
      tokens: summary.tokens,
      children: sectionRows(this.wholeText(), this.current.index),
    });
  }

  wholeText(): string {
    return this.unedited ?? this.text.slice();
  }

  private reset(): void {
    this.current = this.counted = this.lastGood = this.sectionTree = undefined;
    this.mayHaveChangedKind = true;
  }

  private count(): Status {
    try {
      if (this.mayHaveChangedKind) this.settleKind();
      const outcome = this.current!.outcome();
      this.lastGood = outcome.summary ?? this.lastGood;
      return { ...outcome, summary: this.lastGood, missing: [...this.chooser.missing.values()] };
    } catch (error) {
      if (!(error instanceof ModelMissing || error instanceof ModelError || error instanceof TokenizerError))
        throw error;
      this.lastGood = undefined;
      return {
        error: errorAt(NOWHERE, error.message),
        problems: [],
        missing: error instanceof ModelMissing ? [error.entry] : [],
      };
    }
  }

  private settleKind(): void {
    const staysText =
      this.current instanceof TextCounter && !mayBeStructured(this.type, this.text.slice(0, HEAD_LENGTH));
    if (!staysText) {
      const text = this.wholeText();
      const detected = detect(this.type, text);
      // A request that is half typed must not turn into a count of its raw JSON.
      const kind = detected.kind === 'text' && detected.unsettled ? (this.kind ?? 'text') : detected.kind;
      if (kind !== this.kind || !this.current) this.current = this.counterFor(kind, text, detected);
      if (this.kind === 'text' && kind !== 'text') this.lastGood = undefined;
      this.kind = kind;
    }
    this.mayHaveChangedKind = false;
  }

  private counterFor(kind: Detected['kind'], text: string, detected: Detected): Counter {
    switch (kind) {
      case 'text':
        return new TextCounter(text, this.chooser.choose());
      case 'json':
        return new JsonCounter(
          this.text,
          this.chooser,
          this.type === 'jsonl',
          detected.kind === 'json' ? detected.roots : undefined,
        );
      case 'lines':
        return new LinesCounter(this.text, this.chooser, text);
      case 'http':
        return new HttpCounter(this.text, this.chooser);
    }
  }
}
