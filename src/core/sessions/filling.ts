import type { CountedRequest } from '../count/counted-request';
import { serverOf } from '../count/request-rows';
import type { Passage } from '../models/formats/prompt';
import type { Part } from '../request/part';
import { textOf } from '../template/python/traced';
import { heaviest } from '../views/outline';
import { preview, titleOf } from '../views/wording';
import { type Piece, SECTIONS, type Sections } from './pieces';
import type { Filling, ToolWeight, Weight } from './view';

const LISTED = 20;

/** A text, call, result, image or tool, as it was first seen. */
export interface Leaf extends Omit<Weight, 'turns' | 'weight'> {
  tool?: string;
}

/** A piece that a session has sent. */
interface Load {
  leaves: Leaf[];
  turns: number;
  /** More than `turns` if a request holds it twice. */
  times: number;
  lastTurn: number;
}

/** Keeps track of what a session's turns carry. A piece is weighed once, when it is first sent. */
export class Scales {
  private readonly loads = new Map<number, Load>();
  private readonly weighed = new WeakSet<Passage>();
  /** By id, each call's tool and a preview of its arguments. */
  private readonly calls = new Map<string | undefined, { name: string; about: string }>();

  carry(turn: number, sections: Sections, counted: CountedRequest): void {
    const fresh: Piece[] = [];
    for (const section of SECTIONS) {
      for (const piece of sections[section]) {
        let load = this.loads.get(piece.hash);
        if (!load) {
          this.loads.set(piece.hash, (load = { leaves: [], turns: 0, times: 0, lastTurn: 0 }));
          fresh.push(piece);
        }
        load.times++;
        if (load.lastTurn !== turn) load.turns++;
        load.lastTurn = turn;
      }
    }
    if (fresh.length > 0) this.weigh(fresh, turn, counted);
  }

  largestOf(pieces: Piece[]): Leaf | undefined {
    const leaves = pieces.flatMap(({ hash }) => this.loads.get(hash)?.leaves ?? []);
    return leaves[heaviest(leaves, 1)[0] ?? 0];
  }

  filling(): Omit<Filling, 'unaccounted'> {
    const all = [...this.loads.values()].flatMap((load) =>
      load.leaves.map((leaf) => ({ leaf, turns: load.turns, tokens: leaf.tokens * load.times })),
    );
    const totalsBy = (nameOf: (tool: string) => string | undefined): ToolWeight[] => {
      const totals = new Map<string, { sum: ToolWeight; top: number }>();
      for (const { leaf, tokens: weight } of all) {
        const label = leaf.tool && nameOf(leaf.tool);
        if (!label) continue;
        if (!totals.has(label))
          totals.set(label, {
            sum: { label: preview(label, 80), results: 0, tokens: 0, weight: 0, firstTurn: 0 },
            top: -1,
          });
        const total = totals.get(label)!;
        total.sum.results += Number(leaf.kind === 'result');
        total.sum.tokens += leaf.tokens;
        total.sum.weight += weight;
        if (weight > total.top)
          [total.top, total.sum.range, total.sum.firstTurn] = [weight, leaf.range, leaf.firstTurn];
      }
      return Array.from(totals.values(), ({ sum }) => sum).sort((a, b) => b.weight - a.weight);
    };
    const parts = heaviest(all, LISTED).map((index): Weight => {
      const { leaf, turns, tokens: weight } = all[index]!;
      const { kind, group, range, label, preview, tokens, firstTurn } = leaf;
      return { kind, group, range, label, preview, tokens, firstTurn, turns, weight };
    });
    return { parts, tools: totalsBy((tool) => tool), servers: totalsBy(serverOf) };
  }

  private weigh(pieces: Piece[], firstTurn: number, counted: CountedRequest): void {
    // A new part can only be in a new passage.
    const tally = counted.tokens.tally((passage) => !this.weighed.has(passage) && Boolean(this.weighed.add(passage)));
    const tokensOf = (part: Part): number =>
      part.children.reduce(
        (sum, child) => sum + tokensOf(child),
        (tally.get(part) ?? 0) + (counted.images.get(part)?.tokens ?? 0),
      );
    const answered = this.toolsAnswered(new Set(pieces.map(({ part }) => part)), counted);

    for (const { part: top, hash } of pieces) {
      // Whether reasoning is carried on depends on the provider, and on what comes after it.
      const parts = (top.kind === 'message' ? top.children : [top]).filter(({ kind }) => kind !== 'reasoning');
      const leaves = parts.map((part): Leaf => {
        const { kind, group, node } = part;
        const call = answered.get(part);
        const tool = kind === 'tool' || kind === 'call' ? part.label : call?.name;
        const name = kind === 'text' ? `${top.label} message` : kind === 'tool' ? `definition of ${tool}` : undefined;
        return {
          kind,
          group,
          range: { start: node.start, end: node.end },
          label: preview(name ?? titleOf({ kind, label: tool ?? part.label }), 80),
          preview: call?.about || preview(part.text || (part.children[0]?.text ?? ''), 140),
          tokens: tokensOf(part),
          firstTurn,
          tool,
        };
      });
      this.loads.get(hash)!.leaves = leaves.filter(({ tokens }) => tokens > 0);
    }
  }

  /** The call that each result among some pieces answers. */
  private toolsAnswered(parts: Set<Part>, { request }: CountedRequest): Map<Part, { name: string; about: string }> {
    const answered = new Map<Part, { name: string; about: string }>();
    for (const { part, blocks, name } of request.items) {
      if (!parts.has(part)) continue;
      for (const block of blocks) {
        if (block.type === 'call')
          this.calls.set(block.id ?? block.name, { name: block.name, about: preview(block.part.text, 140) });
        if (block.type !== 'result') continue;
        const written = block.name ?? (name && textOf(name));
        const call = this.calls.get(block.id ?? written) ?? (written ? { name: written, about: '' } : undefined);
        if (call) answered.set(block.part, call);
      }
    }
    return answered;
  }
}
