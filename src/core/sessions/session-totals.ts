import { type Basis, type Caveat, weakest } from '../basis';
import type { Choice } from '../count/chooser';
import type { ModelInfo, Summary } from '../count/report';
import { leftOutCaveats, MAX_REMARKS, modelOfAll } from '../count/totals';
import type { ModelEntry } from '../models/registry';
import { noteOnBreakdown } from './counted-turn';
import { costOfTurn, tokensOfTurn, type TurnRecord } from './turns';

interface Sum extends Pick<Summary, 'tokens' | 'basis' | 'cached' | 'output'> {
  peak: number;
  /** Our own count. */
  own: number;
  /** NaN once a turn has no price. */
  cost: number;
  /** The caveats of the turns with no reported figure, a bit for each. */
  doubts: number;
}

const NOTHING: Sum = { tokens: 0, own: 0, peak: 0, cost: 0, basis: 'exact', doubts: 0 };

/** The sum of a session's turns. */
export class SessionTotals {
  private readonly turns: { record: TurnRecord; doubts: number }[] = [];
  /** Up to each turn, so that a change to one of the last has only those added again. */
  private readonly sums: Sum[] = [];
  private readonly caveats = new Map<string, { caveat: Caveat; bit: number }>();
  private readonly models = new Map<string, ModelInfo>();
  private readonly missing = new Map<string, ModelEntry>();

  /** `caveats` are those of our own count. */
  add(record: TurnRecord, caveats: Caveat[], { missing = [] }: Choice): void {
    this.models.set(record.model.id, record.model);
    for (const entry of missing) this.missing.set(entry.id, entry);
    let doubts = 0;
    for (const caveat of caveats) {
      // These list parts, which grow with the conversation. The longest list says most.
      const key = caveat.code === 'unread' || caveat.code === 'estimate' ? caveat.code : caveat.message;
      const { size } = this.caveats;
      if (size < MAX_REMARKS && !this.caveats.has(key)) this.caveats.set(key, { caveat, bit: 1 << size });
      const kept = this.caveats.get(key);
      doubts |= kept?.bit ?? 0;
      if (kept && caveat.message.length > kept.caveat.message.length) kept.caveat = caveat;
    }
    this.turns.push({ record, doubts });
  }

  /** To be called when a turn's usage has changed. */
  amend(number: number): void {
    this.sums.splice(number - 1);
  }

  /** Nothing if there is no turn. */
  summary(leftOut: number): Summary | undefined {
    const model = modelOfAll(this.models);
    if (!model) return undefined;
    const { tokens, peak, cached, output, doubts, cost, basis } = this.sum();
    const all = [...this.caveats.values()];
    const caveatsWhere = (isDoubt: boolean): Caveat[] =>
      all.flatMap(({ caveat, bit }) => (Boolean(doubts & bit) === isDoubt ? [caveat] : []));
    return {
      kind: 'session',
      tokens,
      peak,
      cached,
      output,
      model,
      basis: leftOut > 0 ? weakest(basis, 'partial') : basis,
      caveats: [...leftOutCaveats(leftOut, 'record'), ...caveatsWhere(true)],
      notes: caveatsWhere(false).map(noteOnBreakdown),
      cost: Number.isNaN(cost) ? undefined : cost,
      requests: this.turns.length,
      leftOut,
      missing: [...this.missing.values()],
    };
  }

  /** By how much the reported figures exceed our own. */
  unaccounted(): number {
    const { tokens, own } = this.sum();
    return tokens - own;
  }

  private sum(): Sum {
    const { sums, turns } = this;
    for (const { record, doubts } of turns.slice(sums.length)) sums.push(plus(sums.at(-1) ?? NOTHING, record, doubts));
    return sums.at(-1) ?? NOTHING;
  }
}

function plus(sum: Sum, record: TurnRecord, doubts: number): Sum {
  const { usage } = record.call;
  const tokens = tokensOfTurn(record);
  const basis: Basis = usage ? 'reported' : record.own.basis;
  const added = (key: 'cached' | 'output'): number | undefined =>
    usage?.[key] === undefined ? sum[key] : (sum[key] ?? 0) + usage[key];
  return {
    tokens: sum.tokens + tokens,
    own: sum.own + record.own.tokens,
    peak: Math.max(sum.peak, tokens),
    cached: added('cached'),
    output: added('output'),
    cost: sum.cost + (costOfTurn(record) ?? NaN),
    basis: weakest(sum.basis, basis),
    doubts: usage ? sum.doubts : sum.doubts | doubts,
  };
}
