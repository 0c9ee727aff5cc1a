import { ModelMissing } from '../models/errors';
import type { Serving } from '../models/formats/prompt';
import type { Model, ModelLoader } from '../models/model';
import type { ModelEntry, Registry } from '../models/registry';
import { preview } from '../views/wording';
import type { ModelInfo } from './report';

export interface Choice extends Model {
  info: ModelInfo;
  serving: Serving;
  /** The named model, if this one stands in only because that one is not on disk. */
  missing?: ModelEntry[];
}

export interface Preferences {
  /** For whatever names no model, or one that is not known. */
  chosen: ModelEntry;
  /** For whatever names a model, in place of that one. */
  override?: ModelEntry;
  /** Lets the chosen model stand in for a named one that is not on disk. */
  standIn?: boolean;
  /** Why the chosen model is the one. */
  reason?: string;
}

const MAX_NAMES = 256;

/** Decides which model counts what. */
export class Chooser {
  private readonly choices = new Map<string | undefined, Choice>();

  constructor(
    private readonly loader: ModelLoader,
    private readonly registry: Registry,
    private readonly preferences: Preferences,
  ) {}

  /** The model for a request that names `name`, or for a text. Throws `ModelMissing` or `ModelError`. */
  choose(name?: string): Choice {
    let choice = this.choices.get(name);
    if (!choice) {
      if (this.choices.size === MAX_NAMES) this.choices.clear();
      this.choices.set(name, (choice = this.decide(name)));
    }
    return choice;
  }

  private decide(name: string | undefined): Choice {
    const { chosen, override, standIn, reason } = this.preferences;
    if (!name) return this.use(chosen, reason ?? 'It is the chosen model.');
    const named = this.registry.named(name);
    if (override) {
      // A body that is written for the hosted API keeps that API's rules, whichever model counts it.
      const serving = named?.isHosted ? named : override;
      return { ...this.use(override, 'It was picked for this file.', true), serving };
    }
    if (named && (!standIn || this.loader.load(named))) return this.use(named, 'The request names it.');

    const cause = named ? `${named.label} is not downloaded` : `"${preview(name, 60)}" is not a known model`;
    const caveat = `${cause}, so ${chosen.label} stood in for it.`;
    const choice = this.use(chosen, caveat);
    // The stand-in's window and price say nothing about the request.
    const details = this.registry.detailsFor(named ? [name, named.id] : [name]);
    return {
      ...choice,
      missing: named && [named],
      serving: { isHosted: named?.isHosted },
      info: { id: chosen.id, label: chosen.label, reason: caveat, ...details },
      caveats: [{ code: 'stand-in', message: caveat }, ...choice.caveats],
    };
  }

  private use(entry: ModelEntry, reason: string, isPicked = false): Choice {
    const model = this.loader.load(entry);
    if (!model) throw new ModelMissing(entry);
    const { id, label, contextWindow, inputPrice } = entry;
    return { ...model, serving: entry, info: { id, label, reason, isPicked, contextWindow, inputPrice } };
  }
}
