import { type Basis, type Caveat, weakest } from '../basis';
import type { Choice } from '../count/chooser';
import type { ModelInfo, Summary } from '../count/report';
import { leftOutCaveats, MAX_REMARKS, modelOfAll } from '../count/totals';
import type { ModelEntry } from '../models/registry';
import { noteOnBreakdown } from './counted-turn';
import { costOfTurn, tokensOfTurn, type TurnRecord } from './turns';

/** The sum of a session's turns. */
export class SessionTotals {
  /** Each with the turns that it is about. */
  private readonly caveats = new Map<string, { caveat: Caveat; turns: number[] }>();
  private readonly missing = new Map<string, ModelEntry>();

  constructor(private readonly records: TurnRecord[]) {}

  /** Notes what makes our own count of a turn inexact. */
  remark(turn: number, caveats: Caveat[], { missing = [] }: Choice): void {
    for (const entry of missing) this.missing.set(entry.id, entry);
    for (const caveat of caveats) {
      // A list of parts grows with the conversation, and the longest says most.
      const key = caveat.code === 'unread' || caveat.code === 'estimate' ? caveat.code : caveat.message;
      if (this.caveats.size < MAX_REMARKS && !this.caveats.has(key)) this.caveats.set(key, { caveat, turns: [] });
      const kept = this.caveats.get(key);
      if (kept?.turns.push(turn) && caveat.message.length > kept.caveat.message.length) kept.caveat = caveat;
    }
  }

  /** Nothing if there is no turn. */
  summary(leftOut: number): Summary | undefined {
    const { records } = this;
    const models = new Map<string, ModelInfo>();
    let [tokens, peak, cost] = [0, 0, 0];
    let cached: number | undefined;
    let output: number | undefined;
    let basis: Basis = leftOut > 0 ? 'partial' : 'exact';
    for (const record of records) {
      const { usage } = record.call;
      tokens += tokensOfTurn(record);
      peak = Math.max(peak, tokensOfTurn(record));
      cost += costOfTurn(record) ?? NaN;
      if (usage?.cached !== undefined) cached = (cached ?? 0) + usage.cached;
      if (usage?.output !== undefined) output = (output ?? 0) + usage.output;
      basis = weakest(basis, usage ? 'reported' : record.own.basis);
      models.set(record.model.id, record.model);
    }
    const model = modelOfAll(models);
    if (!model) return undefined;

    const caveats = leftOutCaveats(leftOut, 'record');
    const notes: string[] = [];
    for (const { caveat, turns } of this.caveats.values()) {
      if (turns.some((turn) => !records[turn - 1]!.call.usage)) caveats.push(caveat);
      else notes.push(noteOnBreakdown(caveat));
    }
    return {
      kind: 'session',
      tokens,
      model,
      basis,
      caveats,
      notes,
      cost: Number.isNaN(cost) ? undefined : cost,
      peak,
      cached,
      output,
      requests: records.length,
      leftOut,
      missing: [...this.missing.values()],
    };
  }
}
