import type { Request, Tool } from '../../../request/request';
import { jsonPrinter } from '../../../template/python/print';
import { claim, join, type Str } from '../../../template/python/traced';
import { Dict, dictOf, type Value } from '../../../template/python/values';
import { Fixture, type Passage, remember } from '../../formats/prompt';
import { caption, declaredBy, estimate, free, type Piece } from '../pieces';
import { COSTS, type Rules } from './rules';

const PREAMBLE = new Fixture('tool preamble');
const UNKNOWN_TEXT = 'Anthropic adds this, and does not publish its text.';

const printSorted = jsonPrinter({ sortKeys: true });

export function declarationOf(tool: Tool): Str {
  const declared = declaredBy(tool);
  if (!declared) return '';
  const { part, name, description, parameters } = declared;
  const fields = dictOf({ description: description || undefined, name, parameters });
  return claim(join(['<function>', printSorted(fields), '</function>\n']), part);
}

/** What comes before the system text of a request with tools. */
export function toolPassages({ tools, settings }: Request, rules: Rules): Passage[] {
  if (tools.length === 0) return [];
  const { mode = 'auto', name } = settings.toolChoice ?? {};
  const isSerial = mode === 'auto' && settings.parallelCalls === false;
  const usual = rules.preamble[mode === 'required' || mode === 'named' ? 1 : 0];
  const deferred = tools.some(({ isDeferred }) => isDeferred) ? rules.deferred[0] : 0;
  const tokens = ((isSerial ? rules.serialPreamble : undefined) ?? usual) + deferred;

  const preamble: Piece[] = [{ ...caption('[tool preamble]\n', tokens, PREAMBLE), note: UNKNOWN_TEXT }];
  if (name !== undefined)
    preamble.push(caption('[must call] ', COSTS.namedChoice, PREAMBLE), { text: claim(name, PREAMBLE) }, caption('\n'));
  return [remember(tools[0]!, [rules, ...tools], () => declarations(tools, rules)), preamble];
}

function declarations(tools: Tool[], rules: Rules): Passage {
  const pieces: Piece[] = [{ text: join(tools.filter(({ isDeferred }) => !isDeferred).map(declarationOf)) }];
  for (const { part, type, isDeferred } of tools) {
    const builtIn = Object.entries(rules.builtInTools).find(([start]) => type?.startsWith(`${start}_`));
    if (builtIn) {
      const note = 'Anthropic defines this tool. Its cost is an estimate from few recordings.';
      pieces.push({ ...estimate(part, builtIn[1], note), caption: `[${type}]\n` });
    } else if (isDeferred && !part.unread)
      pieces.push(free(part, 'A deferred tool costs nothing until a search finds it.'));
  }
  return pieces;
}

export function outputPassage({ settings: { output } }: Request, rules: Rules): Passage {
  const part = output?.part;
  if (!part) return [];
  const described = output.format.get('json_schema');
  const schema = (described instanceof Dict ? described.get('schema') : undefined) ?? output.format;
  const tokens = rules.outputSchema + COSTS.outputProperty * propertiesIn(schema);
  const note = 'This is an estimate: the rule for an output schema is rough.';
  return [
    { ...estimate(part, tokens, note), caption: '[output schema]\n' },
    { text: claim(printSorted(schema), part) },
    caption('\n'),
  ];
}

function propertiesIn(value: Value): number {
  const inner = Array.isArray(value) ? value : value instanceof Dict ? [...value.values()] : [];
  const properties = value instanceof Dict ? value.get('properties') : undefined;
  return inner.reduce<number>(
    (sum, held) => sum + propertiesIn(held),
    properties instanceof Dict ? properties.size : 0,
  );
}
