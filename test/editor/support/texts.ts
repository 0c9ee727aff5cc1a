import { AGENT_REQUEST, user } from '../../support/samples';

export const pretty = (body) => JSON.stringify(body, null, 2);
export const label = (tokens) => `${tokens.toLocaleString('en-US')} tokens · Inkling`;
export const line = (text) => JSON.stringify({ messages: [user(text)] });
export const lineOf = (text, needle) => text.slice(0, text.indexOf(needle)).split('\n').length;
export const REQUEST = pretty(AGENT_REQUEST);
