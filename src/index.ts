// The way in. The library is the first three exports; the rest serve the editor, the command line and the endpoint.

export { count, type CountOptions } from './node/count';
export type { CountResult } from './core/views/result-types';
export { PromptscaleError } from './core/errors';
