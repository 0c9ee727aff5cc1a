import { PromptscaleError } from '../errors';
import type { ModelEntry } from './registry';

export type ModelErrorCode =
  | 'unknown-model'
  | 'model-missing'
  | 'model-unreadable'
  | 'offline'
  | 'needs-token'
  | 'revision-gone'
  | 'rate-limited'
  | 'download-failed'
  | 'download-cancelled';

/** A model that cannot be had. */
export class ModelError extends PromptscaleError<ModelErrorCode> {}

/** A model that must first be downloaded. */
export class ModelMissing extends ModelError {
  constructor(readonly entry: ModelEntry) {
    super('model-missing', `${entry.label} is not downloaded yet.`);
  }
}
