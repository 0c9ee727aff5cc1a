import { asText } from '../../../json/plain';
import type { Agent, LogPlace } from '../agent';
import { parsed } from '../lines';
import { RolloutCalls } from './calls';
import { loading } from './loading';
import { rollout } from './rollout';

const FOLDERS = ['sessions', 'archived_sessions'];
/** A rollout's name has the local day and time of its start, and then its id. */
const NAME = /^rollout-(\d{4}-\d\d-\d\d)T(?:\d\d-\d\d-\d\d-(.+))?/;

export const codex: Agent = {
  name: 'Codex',
  usualModel: 'gpt-6.3-astra',
  ownFiles: ['AGENTS.override.md', '.codex'],
  home: { variable: 'CODEX_HOME', folder: '.codex' },
  logs: { folders: FOLDERS, path: /\.jsonl(?:\.zst)?$/ },
  loading,
  format: rollout,
  readCalls: () => new RolloutCalls(),
  callSigns: ['"token_count"', '"token_usage_record"', '"turn_context"', '"thread_settings_applied"', '"task_started"'],
  headAt(place, { id }) {
    const home = homeOf(place);
    // Each renaming adds a line to this index.
    const index = (home && id && place.read(`${home}/session_index.jsonl`)) || '';
    const at = index.lastIndexOf(`"${id}"`);
    const line =
      at < 0 ? undefined : index.slice(index.lastIndexOf('\n', at) + 1, index.indexOf('\n', at) + 1 || undefined);
    return line ? { title: asText(parsed(line)?.thread_name) } : {};
  },
  foldersAround(place) {
    const home = homeOf(place);
    const day = NAME.exec(place.name)?.[1] ?? '';
    const mayBeSubagent = (name: string): boolean => (NAME.exec(name)?.[1] ?? day) >= day;
    // A rollout also has the ids of its parent and of the one that it forks, but those started sooner.
    const subagentIdIn = (name: string): string | undefined => (name > place.name ? NAME.exec(name)?.[2] : undefined);
    const paths = home ? FOLDERS.map((folder) => `${home}/${folder}`) : ['.'];
    return paths.map((path) => ({ path, isDeep: Boolean(home), mayBeSubagent, subagentIdIn }));
  },
};

/** The way up to Codex's home, from a rollout that lies where Codex puts them. */
function homeOf({ folders }: LogPlace): string | undefined {
  const own = /(?:^|\/)(archived_sessions|(?:archived_)?sessions\/\d{4}\/\d\d\/\d\d)$/.exec(folders.join('/'))?.[1];
  return own?.replace(/[^/]+/g, '..');
}
