import type { IncomingMessage } from 'node:http';
import { Allowance } from './allowance';

const MAX_BODY_BYTES = 32 * 1024 * 1024;

/** A larger body waits its turn, and is counted on another thread, so that small ones are still answered. */
export const HEAVY_BYTES = 128 * 1024;

/** Reads bodies. Heavy ones that there is no room for stay unread in their sockets, which holds up their senders. */
export class Bodies {
  /** Room for one body to arrive while another is counted. */
  private readonly allowance = new Allowance(2 * MAX_BODY_BYTES);

  /** Nothing if the body is too large, which is known as early as can be. The rest of it is thrown away. */
  async use<T>(incoming: IncomingMessage, work: (body: Buffer) => Promise<T>): Promise<T | undefined> {
    const bytes = Number(incoming.headers['content-length'] ?? MAX_BODY_BYTES);
    if (bytes > MAX_BODY_BYTES) return undefined;
    const chunks: Buffer[] = [];
    const finish = (): Promise<T> => work(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks.splice(0)));
    if (await readUpTo(HEAVY_BYTES, incoming, chunks)) return finish();

    return this.allowance.borrow(bytes, async () => {
      if (await readUpTo(MAX_BODY_BYTES, incoming, chunks)) return finish();
      incoming.resume();
      return undefined;
    });
  }
}

/** Adds to `chunks` until the body ends, which gives true, or they pass the limit, which leaves it paused. */
function readUpTo(limit: number, incoming: IncomingMessage, chunks: Buffer[]): Promise<boolean> {
  return new Promise((resolve, reject) => {
    if (incoming.readableEnded) return resolve(true);
    const gone = (): void => reject(new Error('The sender has gone'));
    if (incoming.destroyed) return gone();
    let length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      length += chunk.length;
      if (length <= limit) return;
      incoming.pause().off('data', take);
      resolve(false);
    };
    incoming.on('error', reject).on('close', () => incoming.readableEnded || gone());
    incoming.on('end', () => resolve(true)).on('data', take);
    incoming.resume();
  });
}
