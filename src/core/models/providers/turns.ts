import type { Block, Call, Item, Result } from '../../request/request';
import { textOf, type Traced } from '../../template/python/traced';
import type { Remembered } from '../formats/prompt';

/** Whether an item belongs to the turn that `first` opens. */
export type Joins = (first: Item, item: Item) => boolean;

export type Speaker = 'system' | 'user' | 'assistant';

/** Items that a provider lays out together. It stays the same object until one of them changes. */
export class Turn implements Remembered {
  readonly speaker: Speaker;
  readonly blocks: Block[];
  readonly calls: Call[];
  readonly results: Result[];
  readonly hasReasoning: boolean;
  readonly refersToTools: boolean;
  /** The tool that gave each result. */
  answered: string[] = [];
  /** The calls that those names were looked up in. */
  asked: Call[] | undefined = undefined;
  memo: unknown = undefined;

  constructor(readonly items: Item[]) {
    this.speaker = speakerOf(items[0]!);
    this.blocks = items.flatMap(({ blocks }) => blocks);
    this.calls = this.blocks.filter((block) => block.type === 'call');
    this.results = this.blocks.filter((block) => block.type === 'result');
    this.hasReasoning = this.blocks.some(
      (block) => block.type === 'reasoning' || (block.type === 'call' && block.hasLostSeal),
    );
    this.refersToTools = this.results.some(({ blocks }) => blocks.some(({ type }) => type === 'tool-reference'));
  }

  /** The user speaks in it, and so ends any loop of tool calls. */
  get isQuestion(): boolean {
    return this.speaker === 'user' && this.results.length === 0;
  }
}

export function speakerOf({ role }: Item): Speaker {
  return role === 'tool' ? 'user' : role;
}

/** One reply that is written as several items, or the results of one reply's calls. */
export const sameStep: Joins = (first, item) =>
  item.continues ? first.role === 'assistant' : first.role === 'tool' && item.role === 'tool';

export function turnsOf(items: Item[], joins: Joins): Turn[] {
  const turns: Turn[] = [];
  let asked: Call[] = [];
  for (let start = 0, end = 1; start < items.length; start = end++) {
    const first = items[start]!;
    while (end < items.length && joins(first, items[end]!)) end++;
    const turn = isTurnOf(first.memo, items, start, end)
      ? first.memo
      : (first.memo = new Turn(items.slice(start, end)));
    if (turn.results.length > 0) nameResults(turn, turn.calls.length > 0 ? [...asked, ...turn.calls] : asked);
    if (turn.calls.length > 0) asked = turn.calls;
    turns.push(turn);
  }
  return turns;
}

function isTurnOf(memo: unknown, items: Item[], start: number, end: number): memo is Turn {
  if (!(memo instanceof Turn) || memo.items.length !== end - start) return false;
  for (let index = start + 1; index < end; index++) if (memo.items[index - start] !== items[index]) return false;
  return true;
}

/** A result answers one of the latest calls: the one with its id, or else the one in its position. */
function nameResults(turn: Turn, asked: Call[]): void {
  if (turn.asked === asked) return;
  const byId = new Map(asked.map(({ id, name }) => [id, name]));
  const written = new Map(turn.items.map(({ part, name }) => [part, name && textOf(name)]));
  const answered = turn.results.map(
    ({ id, name, part }, index) => (id && byId.get(id)) || name || written.get(part) || asked[index]?.name || '',
  );
  turn.asked = asked;
  if (answered.some((name, index) => name !== turn.answered[index])) turn.answered = answered;
}

/** Blocks, with each result's own in its place. */
export function flatten(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => (block.type === 'result' ? flatten(block.blocks) : [block]));
}

export function textsIn(blocks: Block[]): Traced[] {
  return blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []));
}
