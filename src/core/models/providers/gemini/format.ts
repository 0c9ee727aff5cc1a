import { parseJson } from '../../../json/parse';
import type { Block, Output, Reasoning, Request, Result, Tool } from '../../../request/request';
import { toValue } from '../../../request/values';
import { join, textOf } from '../../../template/python/traced';
import { Dict, dictOf, type Value } from '../../../template/python/values';
import { type Format, type Passage, type Prompt, remember } from '../../formats/prompt';
import { chargeForImage, mediaPieces } from '../media';
import { caption, declaredBy, estimate, foreignTo, free, hiddenReasoning, type Piece } from '../pieces';
import { fittedCaveat } from '../provider';
import { readSchema } from '../schema';
import { flatten, sameStep, textsIn, type Turn, turnsOf } from '../turns';
import { braces } from './braces';
import { imageCharge } from './images';
import { python } from './python';
import { CLOSENESS, type Rules } from './rules';
import { schemaPieces, strings } from './strings';

/** The rules on the host that the model's name implies, and for a request that is addressed to Vertex AI. */
export interface RulesByHost {
  usual: Rules;
  vertex: Rules;
}

const NOTATIONS = { strings, python, braces };
const ROLES = { system: 'system', user: 'user', assistant: 'model' };
const VERTEX = /aiplatform\.|\/publishers\/google\//;
const UNBILLED =
  'This is an estimate: in the few recordings, parameters that are given as JSON Schema were not billed.';
const LOST_SEAL =
  'This is an estimate: its thought signature is cut short, and the thinking that it stood for may be billed.';

export function geminiFormat({ usual, vertex }: RulesByHost): Format {
  const rulesOf = ({ address = '' }: Request): Rules => (VERTEX.test(address) ? vertex : usual);
  return {
    caveat: fittedCaveat('Google', CLOSENESS),
    imageRule: ({ size, detail }, request) =>
      chargeForImage(size, (known) => imageCharge(known, detail ?? request.settings.imageDetail, rulesOf(request))),
    layOut: (request) => layOut(request, rulesOf(request)),
  };
}

function layOut({ items, tools, settings }: Request, rules: Rules): Prompt {
  const turns = turnsOf(
    items,
    (first, item) => sameStep(first, item) || (first.role === 'system' && item.role === 'system'),
  );
  const lastQuestion = rules.keepsOldSignatures ? -1 : turns.findLastIndex(({ isQuestion }) => isQuestion);
  const passages = turns.map((turn, index) => {
    const keepsSignatures = turn.hasReasoning && index > lastQuestion;
    return remember(turn, [rules, keepsSignatures, turn.answered], () => turnPassage(turn, rules, keepsSignatures));
  });
  const declarations = tools.map((tool) => remember(tool, [rules], () => declarationOf(tool, rules)));
  if (settings.output) declarations.push(outputPassage(settings.output, rules));
  const system = passages.splice(0, turns[0]?.speaker === 'system' ? 1 : 0);
  return { passages: system.concat(declarations, passages) };
}

function declarationOf(tool: Tool, rules: Rules): Passage {
  const declared = declaredBy(tool);
  if (!declared) return [];
  const { part, name, description } = declared;
  const given = tool.hasParameters === false ? undefined : readSchema(declared.parameters, part);
  const isUnbilled = rules.notation === 'strings' && tool.hasJsonSchema;
  const doubts = isUnbilled && given?.schema.properties.length ? [estimate(part, 0, UNBILLED)] : given?.doubts;
  const response = tool.returns && readSchema(tool.returns.schema, tool.returns.part);
  return [
    ...NOTATIONS[rules.notation].declaration(
      { name, description, parameters: isUnbilled ? undefined : given?.schema, response: response?.schema },
      part,
    ),
    ...(tool.returns ? [free(tool.returns.part, 'This is counted with its function.')] : []),
    ...(doubts ?? []),
    ...(response?.doubts ?? []),
  ];
}

function outputPassage({ part, format, hasJsonSchema }: Output, rules: Rules): Passage {
  if (!part) return [];
  if (rules.notation !== 'strings' || hasJsonSchema)
    return [free(part, 'Google enforces this schema, and does not bill it.')];
  const described = format.get('json_schema');
  const { schema } = readSchema(described instanceof Dict ? described.get('schema') : undefined, part);
  return [
    ...schemaPieces(schema, part, true),
    caption('\n'),
    estimate(part, 0, 'This is an estimate: Google was seen to bill a few tokens more.'),
  ];
}

function turnPassage(turn: Turn, rules: Rules, keepsSignatures: boolean): Passage {
  const notation = NOTATIONS[rules.notation];
  let answers = 0;
  const piecesOf = (block: Block): Piece[] => {
    switch (block.type) {
      case 'text':
        return [{ text: block.text }];
      case 'call':
        return [
          ...notation.call(block.name, block.arguments, block.part),
          ...(block.hasLostSeal && keepsSignatures ? [estimate(block.part, 0, LOST_SEAL)] : []),
        ];
      case 'result':
        return [
          ...notation.result(turn.answered[answers++]!, responseOf(block), block.part),
          ...mediaPieces(block.blocks, rules.document),
        ];
      case 'reasoning':
        return reasoningPieces(block, rules, keepsSignatures);
      default:
        return mediaPieces([block], rules.document);
    }
  };
  const isEmpty = turn.speaker === 'system' && turn.blocks.length === 0;
  return [
    caption(`[${ROLES[turn.speaker]}]\n`, isEmpty ? 0 : rules.content, turn.items[0]!.part),
    ...turn.blocks.flatMap((block) => {
      const pieces = piecesOf(block);
      return pieces.some((piece) => 'text' in piece || piece.caption) &&
        block.type !== 'image' &&
        block.type !== 'document'
        ? [...pieces, caption('\n')]
        : pieces;
    }),
    ...turn.items.flatMap((item) => foreignTo('Google', item)),
  ];
}

/** Gemini takes a result as an object. Routers parse a text that is one, and wrap any other. */
function responseOf({ value, blocks }: Result): Value {
  const texts = textsIn(flatten(blocks));
  if (value instanceof Dict && texts.length === 1) return value;
  const text = textOf(join(texts));
  const { roots, error } = /^\s*\{/.test(text) ? parseJson(text, { grammar: 'python' }) : { roots: [] };
  return !error && roots.length === 1 ? toValue(roots[0]!) : dictOf({ content: text || undefined });
}

function reasoningPieces(block: Reasoning, { signature }: Rules, keepsSignatures: boolean): Piece[] {
  const { part, text, sealed, author } = block;
  if (author !== 'Google') return [];
  if (sealed === undefined) return [{ text }];
  if (!keepsSignatures) return [free(part, 'This model drops thinking from before the last question.')];
  if (!signature) return [estimate(part, 0, 'The thinking that this stands for is usually not billed, but can be.')];
  return [hiddenReasoning(block, signature.perCharacter * sealed.length - signature.less)];
}
