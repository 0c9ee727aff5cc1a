import type { Agent, LogPlace } from '../agent';
import { ChatCalls } from './calls';
import { chatLog } from './chat';
import { loading } from './loading';

function keepsSubagentAt({ folders }: LogPlace): boolean {
  return folders.at(-2) === 'chats';
}

export const geminiCli: Agent = {
  name: 'Gemini CLI',
  usualModel: 'gemini-3.8-flash',
  ownFiles: ['GEMINI.md', '.gemini'],
  home: { userVariable: 'GEMINI_CLI_HOME', folder: '.gemini' },
  logs: { folders: ['tmp'], path: /^[^/]+\/chats\/.+\.jsonl?$/ },
  loading,
  format: chatLog,
  readCalls: () => new ChatCalls(),
  callSigns: ['"gemini"'],
  // A subagent's log is in a folder that is named for its parent, beside that one's.
  headAt(place, { id, isSubagent }) {
    const { folders, read } = place;
    // Without its first line, a log has no id and does not say that it is a subagent's.
    const isNested = id === undefined ? keepsSubagentAt(place) : isSubagent && folders.at(-1) !== 'chats';
    const inProject = folders.at(isNested ? -2 : -1) === 'chats';
    return {
      isSubagent: isSubagent || isNested,
      parent: isNested ? folders.at(-1) : undefined,
      folder: inProject ? read(isNested ? '../../.project_root' : '../.project_root')?.trim() : undefined,
    };
  },
  keepsSubagentAt,
  foldersAround: (_, { id = '' }) => (/^[\w-]+$/.test(id) ? [{ path: id, isDeep: false }] : []),
};
