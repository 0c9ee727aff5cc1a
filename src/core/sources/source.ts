import type { Caveat } from '../basis';
import type { Problem } from '../problem';
import type { Body } from '../request/bodies';
import type { Range } from '../text/chunked-text';
import type { Log } from './logs/log';
import type { SourceFile } from './source-file';

/** One request of a file, or why it cannot be read. */
export type SourceRecord = {
  range: Range;
  /** What the file calls it. */
  label?: string;
  /** Why its count will not be exact, whatever the body holds. */
  caveats?: Caveat[];
} & ({ body: Body; problem?: undefined } | { body?: undefined; problem: Problem });

/** How a file is cut into entries that are each read alone, so that an edit or a fault touches only one. */
export interface Framing {
  /** What an entry is called. */
  noun: 'Line' | 'Entry';
  /** The text before the first entry. */
  opening: string;
  /** Where the entry that starts at `from` ends, with its separator; -1 if it runs on to the end of the text. */
  endOf(text: string, from: number): number;
  /** Reads an entry that starts at offset `base`. */
  read(entry: string, base: number): SourceRecord[];
}

export type Contents =
  | { kind: 'records'; records: SourceRecord[] }
  | { kind: 'entries'; framing: Framing }
  | { kind: 'log'; log: Log }
  /** A file that is meant as requests, and cannot be read at all. */
  | { kind: 'broken'; problem: Problem }
  /** A request that is being edited, if it was one a moment ago. Otherwise text. */
  | { kind: 'doubtful'; problem: Problem };

/** A kind of file. It gives nothing for a file of another kind. It is asked after every edit, so it must be quick to tell. */
export type Source = (file: SourceFile) => Contents | undefined;
