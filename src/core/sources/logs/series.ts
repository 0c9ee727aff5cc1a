import type { JsonNode } from '../../json/node';
import { findBodies } from '../../request/bodies';
import { type Piece, sectionsOf } from '../../request/pieces';
import { readRequest } from '../../request/read';
import { readExchanges } from './exchanges';
import type { LogFormat } from './log';

/** The bodies that an agent has sent, one to a line. */
export const series: LogFormat = {
  name: 'Series of requests',
  owns: (record) => findBodies(record).length > 0,
  open: () => readExchanges((record) => ({ body: record })),
};

/** Gives a test of whether each record in turn goes on with the conversation of the one before. */
export function growthTest(): (record: JsonNode) => boolean {
  let before: Piece[] | undefined;
  return (record) => {
    const [body] = findBodies(record, { inDataset: true });
    // An entry of a batch stands alone.
    if (!body || body.wrappers || body.dialect.isTraining) return false;
    const request = readRequest(body);
    const { messages } = sectionsOf(request);
    const grows =
      !before || (messages.length > before.length && before.every(({ hash }, at) => hash === messages[at]!.hash));
    before = messages;
    // What ends with a reply is a training example.
    return grows && messages.length > 0 && request.items.at(-1)?.role !== 'assistant';
  };
}
