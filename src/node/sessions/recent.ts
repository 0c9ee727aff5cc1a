import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type Head, headOf } from '../../core/sessions/head';
import { liesWithin } from '../file-system';

const MAX_LISTED = 50;
/** Codex keeps the logs of all folders together, so its newest are opened to find those of one. */
const MAX_OPENED = 2000;
/** A long set of instructions can stand before the first prompt. */
const HEAD_SIZES = [1 << 16, 1 << 19];
/** Claude Code cuts a longer name here, and adds a hash. */
const MAX_NAME = 200;

export interface RecentSession {
  path: string;
  agent: 'Claude Code' | 'Codex';
  /** Its title, or else its first prompt, on one line. */
  title: string;
  isSubagent: boolean;
  /** When it was last written, in milliseconds since 1970. */
  time: number;
  bytes: number;
}

type Candidate = Omit<RecentSession, 'title' | 'isSubagent'>;

/** The logs of the agents that ran in a folder or below it, the newest first. Only the start of each is read. */
export async function recentSessions(folder: string, env = process.env): Promise<RecentSession[]> {
  const folders = [folder, await realpath(folder).catch(() => folder)];
  const [claude, codex] = await Promise.all([
    claudeProjects(join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'projects'), folders),
    logsIn(join(env.CODEX_HOME || join(homedir(), '.codex'), 'sessions'), 'Codex'),
  ]);
  const candidates = [...claude, ...codex].sort((a, b) => b.time - a.time).slice(0, MAX_OPENED);

  const found: RecentSession[] = [];
  const isWithin = ({ folder: ranIn }: Head): boolean =>
    ranIn !== undefined && isAbsolute(ranIn) && folders.some((own) => liesWithin(own, ranIn));
  for (const candidate of candidates) {
    let head: Head = { isSubagent: false };
    for (const size of HEAD_SIZES) {
      head = headOf(await text(createReadStream(candidate.path, { end: size - 1 })).catch(() => ''));
      if (size >= candidate.bytes || (head.folder !== undefined && (head.title || !isWithin(head)))) break;
    }
    if (!isWithin(head)) continue;
    const title = head.title ?? basename(candidate.path, '.jsonl');
    if (found.push({ ...candidate, title, isSubagent: head.isSubagent }) === MAX_LISTED) break;
  }
  return found;
}

/** A project's name is its path with a hyphen for each sign, so other folders can share it, or its start. */
async function claudeProjects(root: string, folders: string[]): Promise<Candidate[]> {
  const starts = folders.map((folder) =>
    folder
      .replace(/[^a-z\d]/gi, '-')
      .slice(0, MAX_NAME)
      .toLowerCase(),
  );
  const names = (await readdir(root).catch(() => [])).filter((name) =>
    starts.some((start) => name.toLowerCase().startsWith(start)),
  );
  return (await Promise.all(names.map((name) => logsIn(join(root, name), 'Claude Code')))).flat();
}

async function logsIn(folder: string, agent: RecentSession['agent']): Promise<Candidate[]> {
  const names = (await readdir(folder, { recursive: true }).catch(() => [])).filter((name) => name.endsWith('.jsonl'));
  const found = names.map(async (name) => {
    const path = join(folder, name);
    const status = await stat(path).catch(() => undefined);
    return status?.isFile() ? [{ path, agent, time: status.mtimeMs, bytes: status.size }] : [];
  });
  return (await Promise.all(found)).flat();
}
