import { randomBytes } from 'node:crypto';

export const DEFAULT_PORT = 8417;

/** The bundle that runs a server, or its heavy counts, on another thread. */
export const ENDPOINT_WORKER = 'endpoint-worker.js';

export function createKey(): string {
  return `ps-${randomBytes(24).toString('base64url')}`;
}
