import { type Basis, basisOf, type Caveat, weakest } from '../basis';
import type { ModelEntry } from '../models/registry';
import { plural } from '../text/words';
import { addTo, type Breakdown, emptyBreakdown, type ModelInfo, type Summary } from './report';

export const MAX_REMARKS = 8;

/** What stands for the models of many requests, given by id. */
export function modelOfAll(models: Map<string, ModelInfo>): ModelInfo | undefined {
  if (models.size < 2) return [...models.values()][0];
  return {
    id: [...models.keys()].join(', '),
    label: plural(models.size, 'model'),
    reason: 'The requests name different models.',
  };
}

export function leftOutCaveats(count: number, noun: string): Caveat[] {
  const message = `${plural(count, noun)} could not be counted and ${count === 1 ? 'is' : 'are'} left out of the total.`;
  return count > 0 ? [{ code: 'left-out', message }] : [];
}

/** The sum of many requests, in memory that does not grow with their number. */
export class Totals {
  requests = 0;
  leftOut = 0;
  tokens = 0;
  private basis: Basis = 'exact';
  private cost: number | undefined = 0;
  private readonly breakdown = emptyBreakdown();
  private readonly models = new Map<string, ModelInfo>();
  private readonly caveats = new Map<string, Caveat>();
  private readonly missing = new Map<string, ModelEntry>();
  private readonly notes = new Set<string>();

  /** Adds a request, or notes that one is left out. */
  add(summary: Summary | undefined): void {
    if (!summary) {
      this.leftOut++;
      return;
    }
    this.requests++;
    this.addFigures(summary.tokens, summary.cost, summary.basis, summary.breakdown!);
    this.addRemarks(summary.caveats, summary.notes, summary.missing ?? []);
    this.models.set(summary.model.id, summary.model);
  }

  merge(other: Totals): void {
    this.requests += other.requests;
    this.leftOut += other.leftOut;
    this.addFigures(other.tokens, other.cost, other.basis, other.breakdown);
    this.addRemarks(other.caveats.values(), other.notes, other.missing.values());
    for (const [id, model] of other.models) this.models.set(id, model);
  }

  /** Nothing if no request was counted. */
  summary(): Summary | undefined {
    const { tokens, cost, breakdown, requests, leftOut } = this;
    const model = modelOfAll(this.models);
    if (!model) return undefined;
    const missed = leftOutCaveats(leftOut, 'request');
    return {
      kind: 'dataset',
      tokens,
      model,
      basis: weakest(this.basis, basisOf(missed)),
      caveats: [...missed, ...this.caveats.values()],
      notes: [...this.notes],
      cost,
      breakdown,
      requests,
      leftOut,
      missing: [...this.missing.values()],
    };
  }

  private addFigures(tokens: number, cost: number | undefined, basis: Basis, breakdown: Breakdown): void {
    this.tokens += tokens;
    this.cost = this.cost === undefined || cost === undefined ? undefined : this.cost + cost;
    if (basis !== this.basis) this.basis = weakest(this.basis, basis);
    addTo(this.breakdown, breakdown);
  }

  private addRemarks(caveats: Iterable<Caveat>, notes: Iterable<string>, missing: Iterable<ModelEntry>): void {
    for (const entry of missing) this.missing.set(entry.id, entry);
    for (const caveat of caveats) if (this.caveats.size < MAX_REMARKS) this.caveats.set(caveat.message, caveat);
    for (const note of notes) if (this.notes.size < MAX_REMARKS) this.notes.add(note);
  }
}
