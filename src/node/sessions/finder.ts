import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Failure } from '../../core/errors';
import type { Agent, LogFolder, LogPlace, SessionHead } from '../../core/sources/agents/agent';
import { AGENTS } from '../../core/sources/agents/table';
import type { Copies, Relatives, SubagentLog } from '../../core/sources/logs/relatives';
import { realPath, statusOf } from '../files/list-files';
import { failureOfFile, readFileText } from '../files/read-text';
import { stemOf } from './heads';
import { filesIn, JSON_LINES } from './log-files';
import { mentionedIn } from './log-lines';
import { doubtAbout, isAsOldAsItsStart, originalFirst, repeats } from './originals';
import { scanLog } from './scan';

export const START_LOST: Failure = {
  code: 'unreadable',
  message: "This seems to be a subagent's log, but its first line is missing, damaged or not UTF-8.",
};

export interface KnownLog {
  agent: Agent;
  head: SessionHead;
}

/** Ties agents' logs to one another. It reads only where an agent's layout leads, and follows no link on the way. */
export class LogFinder {
  private readonly known = new Map<string, KnownLog | undefined>();
  /** The known logs that have the id in their name, which each session of a folder would else check again. */
  private readonly intact = new Set<string>();
  private readonly listings = new Map<string, string[]>();
  private readonly texts = new Map<string, string | undefined>();

  /** One that `isLive` lists folders anew each time. Any other serves one pass over many logs. */
  constructor(private readonly isLive = false) {}

  /** Whose log a file is, and of which session, going by its first lines or else by its place. Nothing for any other file. */
  identify(path: string): KnownLog | undefined {
    if (this.known.has(path)) return this.known.get(path);
    if (!JSON_LINES.test(path) || !statusOf(path)?.isFile()) return undefined;
    const { kind, head, broken, failure } = scanLog(path, ({ id, folder }) => Boolean(id ?? folder));
    const isUnreadable = !kind && (broken.length > 0 || failure !== undefined);
    const agent = isUnreadable ? AGENTS.find((own) => own.keepsSubagentAt?.(this.placeOf(path))) : agentNamed(kind);
    const known = agent && { agent, head: this.completed(path, agent.name, head) };
    // A file may yet become a log, and a damaged one may be repaired.
    if (!this.isLive || (kind && broken.length === 0 && known?.head.id)) this.known.set(path, known);
    return known;
  }

  /** A log's head as far as its first prompt, and a little past that, where a title may stand. */
  describe(path: string): SessionHead {
    const { kind, head } = scanLog(path, () => false);
    return this.completed(path, kind, head);
  }

  /** A log's head, with what its path and the files around it add. `kind` is its agent's name. */
  completed(path: string, kind: string | undefined, head: SessionHead): SessionHead {
    const added = Object.entries(agentNamed(kind)?.headAt(this.placeOf(path), head) ?? {});
    return { ...head, ...Object.fromEntries(added.filter(([, value]) => value !== undefined)) };
  }

  /** Whether a file has been read for what it says of a log beside it. */
  describesLog(path: string): boolean {
    return this.texts.size > 0 && this.texts.get(resolve(path)) !== undefined;
  }

  /** `subagents` are its subagents' logs, if those are settled. */
  relativesOf(path: string, subagents?: string[]): Relatives {
    const paths: string[] = [];
    return {
      paths,
      subagents: () => {
        const around = this.foldersAround(path);
        const files = subagents ?? this.subagentsOf(path, around);
        const lost = this.lostSubagentsOf(path, files, around);
        const folders = around.map(({ folder }) => folder);
        // A deep folder's own time does not change with what is below it, so the log's folder is given as well.
        paths.splice(0, Infinity, ...new Set([...files, ...lost, ...folders, ...(folders[0] ? [dirname(path)] : [])]));
        return [
          ...files.map((file) => this.subagentLog(file)),
          ...lost.map((file) => ({ file, stamp: START_LOST.message, read: () => ({ failure: START_LOST }) })),
        ];
      },
      copies: () => this.copiesIn(path),
      textOf: (id) => {
        const others = this.foldersAround(path).flatMap(({ logs }) =>
          logs.filter((file) => resolve(file) !== resolve(path)),
        );
        const file = id && others.find((other) => stemOf(other).endsWith(id));
        return file ? orNothing(() => readFileText(file)) : undefined;
      },
    };
  }

  /** The logs of a session's subagents, and of theirs. */
  subagentsOf(path: string, around = this.foldersAround(path)): string[] {
    const own = this.identify(path);
    if (own?.head.id === undefined) return [];
    const left = new Set(
      around.flatMap(({ logs, mayBeSubagent }) => logs.filter((file) => mayBeSubagent?.(basename(file)) ?? true)),
    );
    const found: string[] = [];
    const family = new Set<string | undefined>([own.head.id]);
    for (let before = -1; found.length > before;) {
      before = found.length;
      for (const file of left) {
        const { agent, head } = this.identify(file) ?? {};
        const isChild = agent === own.agent && head?.parent !== undefined && family.has(head.parent);
        if (isChild || head?.parent === undefined) left.delete(file);
        if (!isChild || head.id === own.head.id) continue;
        found.push(file);
        family.add(head.id);
      }
    }
    return found;
  }

  /** The logs that no longer say whose they are, and whose ids a session or one of its `subagents` has. */
  lostSubagentsOf(path: string, subagents: string[], around = this.foldersAround(path)): string[] {
    const damaged = around.flatMap(({ logs, subagentIdIn }) =>
      logs
        .filter((file) => !this.intact.has(file))
        .flatMap((file) => {
          const id = subagentIdIn?.(stemOf(file));
          return id && !this.hasId(file, id) && !isJustBegun(file) ? { file, id } : [];
        }),
    );
    if (damaged.length === 0) return [];
    const ids = damaged.map(({ id }) => id);
    const named = [path, ...subagents].flatMap((file) => orNothing(() => mentionedIn(file, ids)) ?? []);
    return damaged.filter(({ file, id }) => named.includes(id) && !subagents.includes(file)).map(({ file }) => file);
  }

  /** The calls that a log has copied, with no mark, from those beside it. `passedOver` has full paths. */
  copiesIn(path: string, passedOver = new Set([resolve(path)])): Copies | undefined {
    const { head } = this.identify(path) ?? {};
    const began = head?.began;
    if (began === undefined || head!.isSubagent || isAsOldAsItsStart(path, head!)) return undefined;
    // A copy keeps its times, so its original is a session that was running when it seems to begin.
    const running = this.logsIn(resolve(dirname(path)), false).filter((file) => {
      if (passedOver.has(file) || (statusOf(file)?.mtimeMs ?? 0) < began) return false;
      const other = this.identify(file)?.head;
      return other?.began !== undefined && other.began <= began && !other.isSubagent;
    });
    if (running.length === 0) return undefined;
    const own = { ...scanLog(path), path };
    const others = running.map((file) => ({ ...scanLog(file), path: file }));
    const earlier = others.filter((other) => originalFirst(other, own) < 0);
    const originals = new Map(earlier.flatMap(({ calls }) => calls.map((call) => [call.id, call] as const)));
    const copied = own.calls.filter((call) => repeats(call, originals.get(call.id)));
    return { ids: new Set(copied.map(({ id }) => id)), doubt: doubtAbout(own, others) };
  }

  private hasId(file: string, id: string): boolean {
    if (!this.identify(file)?.head.id?.endsWith(id)) return false;
    if (this.known.has(file)) this.intact.add(file);
    return true;
  }

  private subagentLog(file: string): SubagentLog {
    const status = statusOf(file);
    return {
      file,
      title: this.identify(file)?.head.title,
      stamp: `${status?.size} ${status?.mtimeMs}`,
      read() {
        try {
          return { text: readFileText(file) };
        } catch (error) {
          return { failure: failureOfFile(error) };
        }
      },
    };
  }

  private foldersAround(path: string): (LogFolder & { folder: string; logs: string[] })[] {
    const own = this.identify(path);
    return (own?.agent.foldersAround(this.placeOf(path), own.head) ?? []).flatMap((around) => {
      const folder = reach(path, around.path);
      if (folder === undefined) return [];
      return { ...around, folder, logs: this.logsIn(folder, around.isDeep) };
    });
  }

  private logsIn(folder: string, isDeep: boolean): string[] {
    const key = `${isDeep} ${folder}`;
    if (this.isLive || !this.listings.has(key)) {
      const { files } = filesIn(folder, isDeep ? 'below' : 'here');
      this.listings.set(
        key,
        files.filter((file) => JSON_LINES.test(file)),
      );
    }
    return this.listings.get(key)!;
  }

  private placeOf(path: string): LogPlace {
    const read = (relative: string): string | undefined => {
      const file = resolve(dirname(path), relative);
      if (!this.texts.has(file)) {
        const isFile = statusOf(file)?.isFile() && reach(path, relative) !== undefined;
        this.texts.set(file, isFile ? orNothing(() => readFileText(file)) : undefined);
      }
      return this.texts.get(file);
    };
    return { folders: dirname(resolve(path)).split(sep), name: stemOf(path), read };
  }
}

/** A log that has only just been made has lost nothing. */
function isJustBegun(path: string): boolean {
  return !statusOf(path)?.size || scanLog(path, () => true).unfinished === 1;
}

function agentNamed(name: string | undefined): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

/** A path from a log's folder. Nothing if a link lies on the way, since that could lead anywhere. */
function reach(log: string, relative: string): string | undefined {
  const path = join(dirname(log), relative);
  return !statusOf(path) || realPath(path) === resolve(realPath(dirname(log)), relative) ? path : undefined;
}

/** For a file that only adds to another, and that is done without if it cannot be read. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    failureOfFile(error);
    return undefined;
  }
}
