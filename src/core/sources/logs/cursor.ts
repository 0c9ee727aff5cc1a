import { errorAt, type Problem, warningAt } from '../../problem';
import { CUT_OFF, endOfValue } from '../json-list';
import type { Log } from './log';
import { LogRecord } from './record';
import { ReusingParser } from './reusing-parser';

export const HALF_WRITTEN = 'The last line is half written, and is left out.';

const LINE_START = /\S/g;
const ITEM_START = /[^\s,]/g;
const CLOSED_LIST = /\][\s}]*$/;
/** Where one value at the top of a file ends and another starts. Inside a value, a comma would stand between them. */
export const NEXT_VALUE = /[}\]]\r?\n\s{0,64}[{[]/;

/** Reads a log's records one by one, as its text arrives. */
export class LogCursor {
  /** The end of the last record that has been taken. */
  offset: number;
  /** Why the text after that is not read. More text may mend it. */
  unread: Problem | undefined;
  /** A warning at the last line, while that is not whole. */
  unfinished: Problem | undefined;
  private readonly parser = new ReusingParser();

  constructor(private readonly log: Omit<Log, 'format'>) {
    this.offset = log.start;
  }

  /** The records in a text that starts at `offset`. A line that is still being written is left for the next time. */
  *read(text: string): Generator<LogRecord | Problem> {
    const { isLines, inList } = this.log;
    const base = this.offset;
    const stop = (at: number, message: string): void => {
      this.unread = errorAt({ start: base + at, end: base + at + 1 }, 'bad-json', message);
    };
    this.unread = this.unfinished = undefined;
    const recordStart = isLines ? LINE_START : ITEM_START;
    for (let end = 0; ;) {
      recordStart.lastIndex = end;
      const start = recordStart.exec(text)?.index;
      if (start === undefined) return inList ? stop(end - 1, CUT_OFF) : undefined;
      if (inList && text[start] === ']')
        return NEXT_VALUE.test(text.slice(start))
          ? stop(start, 'More JSON follows this log, and is not read.')
          : undefined;

      end = isLines ? text.indexOf('\n', start) : endOfValue(text, start);
      const isOpen = end < 0;
      if (isOpen && !isLines)
        return stop(start, CLOSED_LIST.test(text.slice(-256)) ? 'This record is never closed.' : CUT_OFF);
      const source = text.slice(start, isOpen ? undefined : end).trimEnd();
      const records = LogRecord.parse(source, base + start, this.parser);
      // Zeros are what a crash has left of any number of lines.
      if (isOpen && !Array.isArray(records) && !source.includes('\0')) {
        this.unfinished = warningAt({ start: base + start, end: base + start + 1 }, 'bad-json', HALF_WRITTEN);
        return;
      }
      end = start + source.length;
      this.offset = base + end;
      yield* Array.isArray(records) ? records : [records];
    }
  }
}
