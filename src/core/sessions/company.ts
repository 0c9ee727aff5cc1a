import { basisOf, type Caveat, weakest } from '../basis';
import type { Summary } from '../count/report';
import { shortPlaceOf } from '../problem';
import type { SessionLogs } from '../sources/logs/session-logs';
import { plural } from '../text/words';

/** A session's summary with what its logs say beside their calls. A fork that has only copies has spent nothing. */
export function withCompany(summary: Summary | undefined, logs: SessionLogs): Summary | undefined {
  const { notes, copies } = logs;
  const caveats = [...logs.caveats, ...damageIn(logs)];
  if (summary)
    return {
      ...summary,
      basis: weakest(summary.basis, basisOf(caveats)),
      caveats: [...caveats, ...summary.caveats],
      notes: [...notes, ...summary.notes],
    };
  if (!copies[0]) return undefined;
  const { model: id = 'unknown' } = copies[0];
  const model = { id, label: id, reason: 'The log names it.' };
  return { kind: 'session', tokens: 0, model, basis: 'reported', caveats: [], notes, requests: 0, leftOut: 0, peak: 0 };
}

/** Names the subagents' logs that are not read in full, since a session that has no tab has no list of problems. */
function damageIn({ errors }: SessionLogs): Caveat[] {
  const places = errors.flatMap(({ elsewhere }) => elsewhere ?? []);
  if (!places[0]) return [];
  const others = new Set(places.map(({ file }) => file)).size - 1;
  const more = others > 0 ? ` The same goes for ${plural(others, 'other log')}.` : '';
  return [{ code: 'left-out', message: `A subagent's log cannot be read at ${shortPlaceOf(places[0])}.${more}` }];
}
