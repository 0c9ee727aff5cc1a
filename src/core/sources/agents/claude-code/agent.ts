import { asText } from '../../../json/plain';
import type { Agent, LogPlace } from '../agent';
import { parsed } from '../lines';
import { TranscriptCalls } from './calls';
import { loading } from './loading';
import { transcript } from './transcript';

function keepsSubagentAt({ folders, name }: LogPlace): boolean {
  return folders.includes('subagents') && name.startsWith('agent-');
}

export const claudeCode: Agent = {
  name: 'Claude Code',
  usualModel: 'claude-opus-5-6',
  ownFiles: ['CLAUDE.md', 'CLAUDE.local.md', '.claude'],
  home: { variable: 'CLAUDE_CONFIG_DIR', folder: '.claude' },
  logs: { folders: ['projects'], path: /\.jsonl$/ },
  loading,
  format: transcript,
  readCalls: () => new TranscriptCalls(),
  callSigns: ['"assistant"', '"customTitle"', '"compact_boundary"'],
  // A session goes by its path, which is how its subagents' files are tied to it.
  headAt(place, { isSubagent, parent }) {
    const { folders, name, read } = place;
    const id = [...folders, name].join('/');
    const depth = folders.lastIndexOf('subagents');
    if (!isSubagent && !keepsSubagentAt(place)) return { id };
    return {
      id,
      isSubagent: true,
      parent: (depth < 0 ? [...folders, parent] : folders.slice(0, depth)).join('/'),
      title: asText(parsed(read(`${name}.meta.json`))?.description),
    };
  },
  keepsSubagentAt,
  foldersAround: ({ name }) => [
    { path: `${name}/subagents`, isDeep: true },
    // Version 2.0 kept them beside the sessions.
    {
      path: '.',
      isDeep: false,
      mayBeSubagent: (other) => other.startsWith('agent-'),
      subagentIdIn: (other) => /^agent-([\da-f]{7,})$/.exec(other)?.[1],
    },
  ],
};
