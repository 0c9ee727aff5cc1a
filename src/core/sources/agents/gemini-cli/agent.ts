import type { Agent } from '../agent';
import { ChatCalls } from './calls';
import { chatLog } from './chat';
import { loading } from './loading';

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
  headAt({ folders, read }, { isSubagent }) {
    const isNested = isSubagent && folders.at(-1) !== 'chats';
    const inProject = folders.at(isNested ? -2 : -1) === 'chats';
    return {
      parent: isNested ? folders.at(-1) : undefined,
      folder: inProject ? read(isNested ? '../../.project_root' : '../.project_root')?.trim() : undefined,
    };
  },
  keepsSubagentAt: ({ folders }) => folders.at(-2) === 'chats',
  foldersAround: (_, { id = '' }) => (/^[\w-]+$/.test(id) ? [{ path: id, isDeep: false }] : []),
};
