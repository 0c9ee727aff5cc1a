import type { Json } from '../../json/plain';
import type { LogFormat, ModelCall } from '../logs/log';
import type { Loading } from './loading';

/** What a log says of its session. */
export interface SessionHead {
  id?: string;
  /** For a subagent: the `id` of the log that started it. */
  parent?: string;
  isSubagent: boolean;
  /** Where the agent ran or, in logs that give no more, the SHA-256 of that path. */
  folder?: string;
  folderHash?: string;
  /** The name that the user gave it or, for a subagent, that its parent did. */
  title?: string;
  /** The first thing that the user asked. */
  prompt?: string;
  /** The time of its first line, for an agent whose forks may start with another log's lines and not say so. */
  began?: number;
  /** What was billed, and is in none of its calls. */
  missing?: string;
}

/** Finds the calls in one log. Both a session's turns and the totals of all sessions come from this. */
export interface CallReader {
  /** As far as the lines so far tell. */
  readonly head: SessionHead;
  /** The calls that a line brings. One that an earlier line brought is amended, and given again. */
  read(line: Json): ModelCall[];
}

/** Where a log is. Paths have forward slashes, and any that an agent gives start from the log's folder. */
export interface LogPlace {
  /** The steps of the path of its folder, from the top. */
  folders: string[];
  /** Its name, without extensions. */
  name: string;
  read(this: void, path: string): string | undefined;
}

/** A folder that may hold logs of the same session, at any depth if it `isDeep`. */
export interface LogFolder {
  path: string;
  isDeep: boolean;
  /** Rules out logs by their names, so that they need not be opened. */
  mayBeSubagent?(this: void, name: string): boolean;
  /** The id by which the session would know the log of this name, if that were its subagent's. */
  subagentIdIn?(this: void, name: string): string | undefined;
}

/** A coding agent that keeps logs on the user's machine. */
export interface Agent {
  name: string;
  /** The model that it runs unless it is told otherwise. */
  usualModel: string;
  /** The names of the files, and of the folders of files, that are written for this agent alone. */
  ownFiles: string[];
  /** Its own folder: the one in `variable`, or else `folder` in the user's home or in the one in `userVariable`. */
  home: { variable?: string; userVariable?: string; folder: string };
  /** The folders in its home that hold its logs, and what the path of a log is like from there. */
  logs: { folders: string[]; path: RegExp };
  /** What it loads at start. */
  loading: Loading;
  format: LogFormat;
  readCalls(): CallReader;
  /** Past a log's first prompt, a line that has none of these in it tells its `CallReader` nothing. */
  callSigns: string[];
  /** What a log's path and the files around it add to its head. */
  headAt(place: LogPlace, head: SessionHead): Partial<SessionHead>;
  /** Whether a file is a subagent's log by its path alone, which is all that ties an unreadable one to its session. */
  keepsSubagentAt?(place: LogPlace): boolean;
  /** Where the logs of its subagents may be, and that of a session which it goes on from. */
  foldersAround(place: LogPlace, head: SessionHead): LogFolder[];
}
