import { basisOf } from '../basis';
import type { Choice, Chooser } from '../count/chooser';
import { CountedRequest, countRequest } from '../count/counted-request';
import { PromptTokens } from '../count/prompt-tokens';
import type { ModelInfo } from '../count/report';
import { ModelMissing } from '../models/errors';
import type { Problem } from '../problem';
import type { Request } from '../request/request';
import type { LogFormat, LoggedCall } from '../sources/logs/log';
import { causeOfBreak, marksIn } from './cache';
import { CountedTurn, labelOfUnaccounted } from './counted-turn';
import { breaksPrefix, comparable, describeDifference, firstDifference } from './difference';
import { Scales } from './filling';
import { addedTo } from './pieces';
import { SessionTotals } from './session-totals';
import { Threads } from './threads';
import { shortfallOf, tokensOfTurn, turnOf, type TurnRecord, windowOf } from './turns';
import type { SessionView, Turn } from './view';

/** The turns of a log so far. Adding one costs what it adds to the one before, and a glance at each of its messages. */
export class Session {
  readonly records: TurnRecord[] = [];
  readonly totals = new SessionTotals(this.records);
  private readonly threads = new Threads();
  private readonly scales = new Scales();
  private readonly models = new Map<Choice, ModelInfo>();

  constructor(
    private readonly format: LogFormat,
    private readonly chooser: Chooser,
  ) {}

  /**
   * Gives our count of the turn, which holds until the next is added, or why it is left out. Throws `ModelMissing`, and
   * changes nothing, only for a turn with no reported figure.
   */
  add(call: LoggedCall, request: Request): CountedRequest | Problem[] {
    const choice = this.choose(call, request);
    const now = comparable(request);
    const { thread, followsCompaction } = this.threads.place(call, now);
    const before = thread.last?.request;
    const own = this.count(call, request, choice, thread.last?.tokens);
    if (!(own instanceof CountedRequest)) return own;

    const number = this.records.length + 1;
    const previous = thread.lastTurn ? this.records[thread.lastTurn - 1] : undefined;
    this.scales.carry(number, now.sections, own);
    const added = addedTo(before?.sections, now.sections);
    const largest = this.scales.largestOf(added);
    const difference = before && firstDifference(before, now, own);
    const first = breaksPrefix(difference) ? describeDifference(difference!, before!, now) : undefined;
    const caveats = own.caveats();
    this.records.push({
      number,
      call,
      thread: thread.index,
      previous,
      followsCompaction,
      name: request.model,
      model: this.modelOf(choice, request),
      own: { tokens: own.total, basis: basisOf(caveats) },
      largest: largest && {
        text: largest.label + (largest.preview && `: ${largest.preview}`),
        tokens: largest.tokens,
        range: largest.range,
      },
      fresh: call.thread ? added.map(({ part: { node } }) => ({ start: node.start, end: node.end })) : [],
      broke: first && { cause: causeOfBreak(difference!, first, request.model), range: first.b ?? first.a },
      marks: !this.format.unlogged && shortfallOf(call, previous?.call) ? marksIn(request) : undefined,
    });
    this.totals.remark(number, caveats, choice);
    thread.lastTurn = number;
    thread.last = { request: now, tokens: own.tokens };
    return own;
  }

  turn(number: number): Turn {
    return turnOf(this.records[number - 1]!, this.format.unlogged);
  }

  /** A turn with our count of it, or with its request to be counted afresh. */
  counted(number: number, given: CountedRequest | Request): CountedTurn {
    const record = this.records[number - 1]!;
    const { call } = record;
    const own =
      given instanceof CountedRequest ? given : (this.count(call, given, this.choose(call, given)) as CountedRequest);
    const model = { ...record.model, contextWindow: windowOf(record) };
    return new CountedTurn(own, { number, usage: call.usage, model, unlogged: this.format.unlogged });
  }

  view(): SessionView {
    const { records, format } = this;
    const weight = records.reduce((sum, record) => sum + tokensOfTurn(record) - record.own.tokens, 0);
    return {
      format: format.name,
      turns: records.map(({ number }) => this.turn(number)),
      threads: this.threads.list(),
      filling: {
        ...this.scales.filling(),
        unaccounted: { label: labelOfUnaccounted(weight, format.unlogged), weight },
      },
    };
  }

  /** A reported figure needs no model, so any may stand in for its breakdown. */
  private choose({ usage }: LoggedCall, { model }: Request): Choice {
    try {
      return this.chooser.choose(model);
    } catch (error) {
      if (!(error instanceof ModelMissing) || !usage) throw error;
      return this.chooser.standInFor(model);
    }
  }

  /** A request that we cannot count is still a turn if its figure is reported. */
  private count(
    { usage }: LoggedCall,
    request: Request,
    choice: Choice,
    tokens?: PromptTokens,
  ): CountedRequest | Problem[] {
    const counted = countRequest(request, choice, tokens);
    if (counted instanceof CountedRequest) {
      const { unlogged } = this.format;
      if (unlogged && !usage) counted.moreCaveats = [{ code: 'unread', message: `${unlogged} are not logged.` }];
      return counted;
    }
    if (!usage) return counted;
    const nothing = { ...request, parts: [], images: [], unread: [] };
    const empty = new CountedRequest(nothing, choice, { passages: [] }, new PromptTokens(choice.tokenizer));
    empty.moreCaveats = [{ code: 'unread', message: `A request cannot be counted. ${counted[0]!.message}` }];
    return empty;
  }

  private modelOf(choice: Choice, { model: name }: Request): ModelInfo {
    const { id, label, reason, isPicked } = choice.info;
    if (!this.models.has(choice))
      this.models.set(choice, name ? { id, label, reason, isPicked, ...this.chooser.detailsOf(name) } : choice.info);
    return this.models.get(choice)!;
  }
}
