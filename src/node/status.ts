import type { Chooser } from '../core/count/chooser';
import type { Status } from '../core/count/report';
import type { Document } from '../core/document/document';
import { ModelMissing } from '../core/models/errors';
import { type Ensure, withModels } from './models/ensure';

/** A document's count, once the models that it cannot do without have been fetched. */
export function statusWithModels(document: Document, chooser: Chooser, ensure: Ensure): Promise<Status> {
  return withModels(ensure, () => {
    const status = document.status();
    if (status.summary || !status.missing[0]) return status;
    document.useModels(chooser);
    throw new ModelMissing(status.missing[0]);
  });
}
