import { parseJson } from '../../core/json/parse';
import type { CallReader, SessionHead } from '../../core/sources/agents/agent';
import { parsed } from '../../core/sources/agents/lines';
import { AGENTS } from '../../core/sources/agents/table';
import type { LogFormat, ModelCall } from '../../core/sources/logs/log';
import { LOGS } from '../../core/sources/logs/table';
import { detached } from '../../core/text/words';
import { failureOfFile, LINE_FEED } from '../files/read-text';
import { searchIn, type Sign, signOf, stretchesOfBytes } from './log-lines';
import { isAsOldAsItsStart } from './originals';

/** How many lines are all parsed while a log's agent or its first prompt is not known. */
const HEAD_LINES = 100;
/** A prompt may be a pasted file, and only its start is ever shown. */
const MAX_PROMPT = 400;
const [OPENING, CLOSING, RETURN] = Buffer.from('{}\r');
const SIGNS = new Map(AGENTS.map((agent) => [agent, agent.callSigns.map(signOf)]));

/** What a log holds, short of its messages. It is plain data. */
export interface Scan {
  /** The agent's name. Absent if the file is no agent's log. */
  kind?: string;
  head: SessionHead;
  calls: ModelCall[];
  /** It is known not to start with a copy of another log. */
  isOriginal?: boolean;
  /** The numbers of the lines that cannot be read, and that of the last if it is only half written. */
  broken: number[];
  unfinished?: number;
  /** Why the file could not be read to its end. */
  failure?: string;
}

/**
 * Finds the calls in a log of JSON Lines, and parses only the lines that may bear on one. Given `isEnough`, it reads only
 * the first lines, and stops as soon as that holds.
 */
export function scanLog(path: string, isEnough?: (head: SessionHead) => boolean): Scan {
  const scan: Scan = { head: { isSubagent: false }, calls: [], broken: [] };
  const calls = new Set<ModelCall>();
  let reader: CallReader | undefined;
  let signs: Sign[] | undefined;
  let number = 0;

  try {
    reading: for (const bytes of stretchesOfBytes(path)) {
      let hasSign: ReturnType<typeof searchIn> | undefined;
      for (let start = 0, end; start < bytes.length; start = end + 1) {
        end = bytes.indexOf(LINE_FEED, start);
        if (end < 0) end = bytes.length;
        const isInHead = ++number <= HEAD_LINES && (isEnough || !scan.head.prompt);
        if (!isInHead) {
          if (!signs || isEnough) break reading;
          hasSign ??= searchIn(bytes, signs);
          if (!hasSign(start, end) && looksWhole(bytes, start, end)) continue;
        }

        // Trimming also takes off a byte-order mark.
        const source = bytes.toString('utf8', start, end).trim();
        const line = parsed(source);
        if (line === undefined) {
          // A crash can leave zeros in place of a file's end, and those have no line end either.
          const isBegun = (reader || source.startsWith('{')) && !source.includes('\0');
          if (end === bytes.length && source && isBegun) scan.unfinished = number;
          else if (source) scan.broken.push(number);
          continue;
        }
        if (!reader) {
          const format = formatOf(source);
          if (!format) continue;
          const agent = AGENTS.find((own) => own.format === format);
          if (!agent) break reading;
          reader = agent.readCalls();
          signs = SIGNS.get(agent);
          scan.kind = agent.name;
          scan.head = reader.head;
        }
        for (const call of reader.read(line)) calls.add(call);
        if (isEnough?.(scan.head)) break reading;
      }
    }
  } catch (error) {
    scan.failure = failureOfFile(error).message;
  }
  const { head } = scan;
  head.prompt &&= detached(head.prompt.slice(0, MAX_PROMPT));
  scan.calls = [...calls];
  scan.isOriginal = !isEnough && isAsOldAsItsStart(path, head);
  return scan;
}

/** A line that was cut short seldom ends with a brace. The last is always parsed, since there it matters most. */
function looksWhole(bytes: Buffer, start: number, end: number): boolean {
  const last = bytes[end - 1] === RETURN ? end - 2 : end - 1;
  return end < bytes.length && bytes[start] === OPENING && bytes[last] === CLOSING;
}

function formatOf(line: string): LogFormat | undefined {
  const [record] = parseJson(line).roots;
  return record && LOGS.find((format) => format.owns(record));
}
