import { resolve } from 'node:path';
import { groupBy } from '../../core/group-by';
import { eachOnce } from '../../core/sessions/spending';
import type { SessionHead } from '../../core/sources/agents/agent';
import { HALF_WRITTEN } from '../../core/sources/logs/cursor';
import { isNoCopy } from '../../core/sources/logs/session-logs';
import { plural } from '../../core/text/words';
import type { LogProblem } from '../../core/views/usage';
import { failureOfFile } from '../../node/files/read-text';
import { type LogFinder, START_LOST } from '../../node/sessions/finder';
import { ranIn, topOf } from '../../node/sessions/heads';
import { filesIn, JSON_LINES, logsInHomes } from '../../node/sessions/log-files';
import { doubtAbout, originalFirst, type ScannedLog } from '../../node/sessions/originals';
import type { Scan } from '../../node/sessions/scan';
import { scanAll } from '../../node/sessions/scan-all';
import type { Host } from '../host';
import { scanOtherLog } from './other-logs';

const MAY_BE_LOG = /\.(?:jsonl(?:\.zst)?|ndjson|json|har)$/i;
const STAND_INS =
  "Some calls are left only as copies in a fork. They count here in the fork's figures, but not in its timeline.";

/** Which logs to read. */
export interface LogChoice {
  /** Files and folders. With none, every agent's home. */
  paths?: string[];
  /** Only the sessions that ran in these folders, or below them. */
  folders?: string[];
  /** Where the homes are, in place of this process's environment. */
  env?: NodeJS.ProcessEnv;
}

interface HeadedLog {
  path: string;
  /** The agent's name or, for a trace, its kind. */
  kind: string;
  head: SessionHead;
}

export interface ReadLog extends HeadedLog, Pick<Scan, 'calls' | 'isOriginal'> {
  /** The log of the session that it belongs to, which is itself unless it is a subagent's. */
  session: HeadedLog;
  /** Why its share of some calls is a guess, if it is. */
  doubt: string | undefined;
}

export async function readLogs(host: Host, choice: LogChoice): Promise<{ logs: ReadLog[]; problems: LogProblem[] }> {
  const finder = host.files.logs();
  const problems: LogProblem[] = [];
  const { found, named } = find(host, finder, choice, problems);
  const isWanted = choice.folders && ranIn(choice.folders);
  const paths = isWanted ? withoutOthers(found, finder, isWanted) : found;
  const scans = await scanLogs(host, paths, host.progress?.bind(host));

  const fullyNamed = new Set(Array.from(named, (path) => resolve(path)));
  const logs = paths.flatMap((path, index) => {
    const scan = scans[index]!;
    const { kind, head, calls, isOriginal } = scan;
    // In a folder, a file that is not JSON Lines by its name is most likely something else.
    if (kind || named.has(path) || JSON_LINES.test(path) || !choice.paths?.length)
      problems.push(...problemsOf(path, scan, named.has(path)));
    // The original of a copy may be gone from a folder. Beside a file that is asked for, it is merely not read.
    const copies = named.has(path) ? finder.copiesIn(path, fullyNamed) : undefined;
    const own = named.has(path) ? calls.filter(isNoCopy(copies)) : calls;
    if (!kind) return [];
    return { path, kind, head: finder.completed(path, kind, head), calls: own, isOriginal, doubt: copies?.doubt };
  });
  const sessionOf = sessionsOf(logs.toSorted(originalFirst));
  const all = logs.map((log) => ({ ...log, session: sessionOf(log) }));
  if (!isWanted) return { logs: all, problems };
  const wanted = all.filter(({ session }) => isWanted(session.head));
  return { logs: await withoutCallsMadeElsewhere(host, wanted, found), problems };
}

/** A fork may go on in another folder than its original. The other logs are read only if an original may be missing. */
async function withoutCallsMadeElsewhere(host: Host, logs: ReadLog[], found: string[]): Promise<ReadLog[]> {
  const mayLackOriginal = ({ head, calls, isOriginal }: ReadLog): boolean =>
    calls.some(({ isCopy }) => isCopy) || (head.began !== undefined && !isOriginal);
  if (!eachCallOnce(logs).some(mayLackOriginal)) return logs;
  const read = new Set(logs.map(({ path }) => path));
  const paths = found.filter((path) => !read.has(path));
  const others = (await scanLogs(host, paths)).map((scan, index) => ({ ...scan, path: paths[index]! }));
  return eachCallOnce([...logs, ...others]).filter((log) => 'session' in log);
}

/** What has to be said beside a log's figures. */
export function notesOn({ head, doubt, calls }: ReadLog): string[] {
  return [head.missing, doubt, calls.some(({ isCopy }) => isCopy) ? STAND_INS : undefined].filter(
    (note) => note !== undefined,
  );
}

/** Scans agents' logs quickly, and any other kind of log in the slower way. */
export async function scanLogs(host: Host, paths: string[], progress?: Host['progress']): Promise<Scan[]> {
  const scans = await scanAll(paths, host.builtIn ?? __dirname, progress);
  return scans.map((scan, index) => ((scan.kind ?? scan.failure) ? scan : readOtherwise(host, paths[index]!, scan)));
}

/** The logs, each with only the calls that count in it. */
export function eachCallOnce<Log extends ScannedLog & { doubt?: string }>(logs: Log[]): (Log & { doubt?: string })[] {
  const sorted = logs.toSorted(originalFirst);
  const firstIdOf = ({ calls }: Log): string => calls[0]?.id ?? '';
  const alike = groupBy(sorted, firstIdOf);
  const counted = eachOnce(sorted.map(({ calls }) => calls));
  return sorted.map((log, index) => {
    const doubt = log.doubt ?? doubtAbout(log, alike.get(firstIdOf(log))!);
    return { ...log, calls: counted[index]!, doubt };
  });
}

/** The files that may be logs, each once, and those of them that were asked for by name or are their subagents'. */
function find(
  { files }: Host,
  finder: LogFinder,
  { paths = [], env = process.env }: LogChoice,
  problems: LogProblem[],
): { found: string[]; named: Set<string> } {
  const folders = paths.filter((path) => files.status(path)?.isDirectory());
  const listings = paths.length > 0 ? folders.map((folder) => filesIn(folder, 'links')) : [logsInHomes(env)];
  for (const { unlisted } of listings)
    problems.push(...unlisted.map((own) => ({ ...own, severity: 'error' as const })));
  const named = paths.flatMap((path) => {
    if (folders.includes(path)) return [];
    const subagents = finder.subagentsOf(path);
    for (const file of finder.lostSubagentsOf(path, subagents))
      problems.push({ file, severity: 'error', message: START_LOST.message });
    return [path, ...subagents];
  });
  const all = [...named, ...listings.flatMap((listing) => listing.files.filter((file) => MAY_BE_LOG.test(file)))];
  return { found: [...new Map(all.map((path) => [files.realPath(path), path])).values()], named: new Set(named) };
}

/** Leaves out the logs whose first lines show that their sessions are not wanted. */
function withoutOthers(paths: string[], finder: LogFinder, isWanted: (head: SessionHead) => boolean): string[] {
  const known = paths.flatMap((path) => {
    const log = finder.identify(path);
    return log ? { path, kind: log.agent.name, head: log.head } : [];
  });
  const sessionOf = sessionsOf(known);
  const others = known.filter((log) => sessionOf(log).head.folder && !isWanted(sessionOf(log).head));
  const left = new Set(others.map(({ path }) => path));
  return paths.filter((path) => !left.has(path));
}

/** Gives the log at the top of a log's line of parents, as far as that is among these. Of two copies, it takes the first. */
function sessionsOf(logs: HeadedLog[]): (log: HeadedLog) => HeadedLog {
  const byId = groupBy(logs, ({ kind, head }) => (head.id ? `${kind} ${head.id}` : ''));
  const parentOf = ({ kind, head }: HeadedLog): HeadedLog | undefined => byId.get(`${kind} ${head.parent}`)?.[0];
  return (log) => (log.head.parent ? topOf(log, parentOf) : log);
}

function readOtherwise({ files }: Host, path: string, scan: Scan): Scan {
  try {
    return scanOtherLog(files, path) ?? scan;
  } catch (error) {
    return { ...scan, failure: failureOfFile(error).message };
  }
}

function problemsOf(file: string, { kind, broken, unfinished, failure }: Scan, isNamed: boolean): LogProblem[] {
  if (failure) return [{ file, severity: 'error', message: failure }];
  if (!kind && (isNamed || broken.length > 0))
    return [{ file, severity: 'error', message: 'This cannot be read as a log of calls to a model.' }];
  const problems: LogProblem[] = [];
  if (broken.length > 0) {
    const more = broken.length > 1 ? ` The same goes for ${plural(broken.length - 1, 'later record')}.` : '';
    const message = `This record cannot be read, and is left out.${more}`;
    problems.push({ file, line: broken[0], severity: 'error', message });
  }
  if (unfinished) problems.push({ file, line: unfinished, severity: 'warning', message: HALF_WRITTEN });
  return problems;
}
