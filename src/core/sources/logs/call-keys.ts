import type { ModelCall } from './log';

/** A session's log echoes a subagent's reply within this time, and two proxies log one call within it. */
const ECHO_DELAY_MS = 60_000;

interface FirstWithId extends Pick<ModelCall, 'time' | 'isOfSubagent' | 'requestKey'> {
  input: number | undefined;
}

/** Tells calls apart among many logs. A call's key is its id, unless a mock or a local server gave that to another too. */
export class CallKeys {
  private readonly firsts = new Map<string, FirstWithId>();
  /** The later calls in traces that differ in nothing but their times. */
  private readonly alike = new Map<string, { time: number | undefined; key: string }[]>();
  /** How many calls in traces have each id and input. */
  private readonly counts = new Map<string, number>();

  of(call: ModelCall): string | undefined {
    const { id, time, usage, requestKey, isOfSubagent } = call;
    if (id === undefined || (!usage && requestKey === undefined)) return id;
    const first = this.firsts.get(id);
    if (!first) {
      this.firsts.set(id, { time, input: usage?.input, requestKey, isOfSubagent });
      return id;
    }
    first.input ??= usage?.input;
    const key = usage && usage.input !== first.input && !mayHaveGrown(call, first) ? `${id} ${usage.input}` : id;
    if (requestKey === undefined) return key;
    const isTaken = key === id && first.requestKey !== undefined;
    if (isTaken && requestKey === first.requestKey && areWithin(ECHO_DELAY_MS, time, first.time)) return id;
    return this.numbered(key, call, isTaken);
  }

  /** An agent's log has no request to go by, so its call is taken for the first one in traces with its id and input. */
  private numbered(key: string, { time, requestKey }: ModelCall, isTaken: boolean): string {
    const name = `${key} ${requestKey}`;
    const alike = this.alike.get(name) ?? [];
    const known = alike.find((other) => areWithin(ECHO_DELAY_MS, time, other.time));
    if (known) return known.key;
    const count = this.counts.get(key) ?? Number(isTaken);
    const own = count === 0 ? key : `${key} #${count}`;
    this.counts.set(key, count + 1);
    this.alike.set(name, [...alike, { time, key: own }]);
    return own;
  }
}

/** In an agent's log, a reply's input may grow as it streams. */
function mayHaveGrown({ time, requestKey, isOfSubagent }: ModelCall, first: FirstWithId): boolean {
  const delay = isOfSubagent && first.isOfSubagent ? ECHO_DELAY_MS : 0;
  return requestKey === undefined && areWithin(delay, time, first.time);
}

function areWithin(delay: number, a: number | undefined, b: number | undefined): boolean {
  return a === undefined || b === undefined || Math.abs(a - b) <= delay;
}
