import { basisOf, type Caveat } from '../basis';
import type { JsonNode } from '../json/node';
import { costOf } from '../models/details';
import { layOut, type Prompt } from '../models/formats/prompt';
import type { Part, Request } from '../request/request';
import { TokenizerError } from '../tokenizer/tokenizer';
import { formatCount, plural, preview } from '../views/wording';
import type { Choice } from './chooser';
import { PromptTokens, type Tally } from './prompt-tokens';
import {
  type Breakdown,
  errorAt,
  type Outcome,
  type Problem,
  type Range,
  type Row,
  type Summary,
  warningAt,
} from './report';
import { rowsOf, wasWritten } from './request-rows';

/** Lays out and counts a request. `previous` is reused if it has the same tokenizer. */
export function countRequest(request: Request, choice: Choice, previous?: PromptTokens): RequestReport | Problem[] {
  if (request.mistakes.length > 0) return request.mistakes.map(({ node, message }) => errorAt(node, message));
  const prompt = request.texts ? { segments: request.texts.map((text) => ({ text })) } : layOut(choice.format, request);
  if ('refusal' in prompt) return [errorAt(headOf(request.node.get('messages') ?? request.node), prompt.refusal)];

  const tokens = previous?.tokenizer === choice.tokenizer ? previous : new PromptTokens(choice.tokenizer);
  try {
    tokens.update(prompt.segments);
  } catch (error) {
    if (error instanceof TokenizerError) return [errorAt(headOf(request.node), error.message)];
    throw error;
  }
  return new RequestReport(request, choice, prompt, tokens);
}

/** The name of a field, or the first character of any other value. */
export function headOf({ key, keyStart, start }: JsonNode): Range {
  return key === undefined ? { start, end: start + 1 } : { start: keyStart, end: keyStart + key.length + 2 };
}

/** A counted request. All but the total is worked out when it is first asked for. */
export class RequestReport {
  readonly total: number;
  /** Reasons for an inexact count that lie outside the body. */
  readonly moreCaveats: Caveat[] = [];
  private tallied: Tally | undefined;
  private rows: Row | undefined;

  constructor(
    readonly request: Request,
    readonly choice: Choice,
    readonly prompt: Prompt,
    readonly tokens: PromptTokens,
  ) {
    this.total = request.images.reduce((sum, image) => sum + image.tokens, tokens.total);
  }

  get tree(): Row {
    return (this.rows ??= rowsOf(this.request, this.tally, this.total));
  }

  outcome(): Outcome & { summary: Summary } {
    const { total, choice, prompt } = this;
    const summary: Summary = {
      kind: this.request.texts ? 'text' : 'request',
      tokens: total,
      model: choice.info,
      basis: basisOf(this.caveats()),
      caveats: this.caveats(),
      notes: prompt.note ? [...choice.notes, prompt.note] : choice.notes,
      cost: costOf(total, choice.info),
      breakdown: this.breakdown(),
    };
    return { summary, problems: this.warnings() };
  }

  private get tally(): Tally {
    return (this.tallied ??= this.tokens.tally());
  }

  private breakdown(): Breakdown {
    const { tally, total, tokens } = this;
    const breakdown = { system: 0, messages: 0, tools: 0, images: total - tokens.total, template: tokens.total };
    const add = (part: Part): void => {
      const own = tally.get(part) ?? 0;
      breakdown[part.group] += own;
      breakdown.template -= own;
      part.children.forEach(add);
    };
    this.request.parts.forEach(add);
    return breakdown;
  }

  caveats(): Caveat[] {
    const { request, choice, prompt } = this;
    const caveats = [...choice.caveats, ...this.moreCaveats];
    if (choice.format.caveat && !request.texts && prompt.segments.length > 0) caveats.push(choice.format.caveat);
    if (request.uncounted.length > 0) {
      const kinds = new Set(
        request.uncounted.map(({ kind, label }) => (kind === 'image' ? 'an unreadable image' : preview(label, 30))),
      );
      caveats.push({
        code: 'unread',
        message: `The body holds parts that are not counted: ${[...kinds].slice(0, 8).join(', ')}.`,
      });
    }
    if (request.images.some(({ remote }) => remote)) {
      caveats.push({
        code: 'estimate',
        message: 'An image given by URL is not fetched and counts as 1,024 tokens; the real request may differ.',
      });
    }
    return caveats;
  }

  private warnings(): Problem[] {
    const { request, tally } = this;
    const warnings = request.images.flatMap(({ part }) =>
      part.skipped ? [warningAt(firstFieldOf(part.node), part.skipped)] : [],
    );
    for (const { part, role, texts, calls } of request.messages) {
      const hasContent = texts.length > 0 || calls.length > 0;
      if (hasContent && !wasWritten(part, tally)) {
        warnings.push(
          warningAt(
            firstFieldOf(part.node),
            `The chat template leaves this ${role} message out, so the model never sees it.`,
          ),
        );
      }
    }
    return [...warnings, ...this.contextWarnings()];
  }

  private contextWarnings(): Problem[] {
    const { node } = this.request;
    const limit = node.get('max_completion_tokens') ?? node.get('max_tokens') ?? node.get('max_output_tokens');
    const field = limit && { start: limit.keyStart, end: limit.end };
    if (field && limit.type !== 'number') return [warningAt(field, `"${limit.key}" must be a number.`)];

    const window = this.choice.info.contextWindow ?? Infinity;
    const output = Math.max(Number(limit?.text ?? 0), 0);
    if (this.total + output <= window) return [];
    const needs = `${plural(this.total, 'token')} of input${limit ? ` plus ${formatCount(output)} of ${limit.key}` : ''}`;
    const message = `${needs} is ${formatCount(this.total + output - window)} over the context window of ${formatCount(window)}.`;
    return [warningAt(field ?? headOf(node.get('messages') ?? node), message)];
  }
}

/** A mark under a whole message, or a megabyte of base64, would bury the text. */
function firstFieldOf(node: JsonNode): Range {
  const field = node.type === 'object' ? (node.get('role') ?? node.get('type')) : undefined;
  return field ? { start: field.keyStart, end: field.end } : headOf(node);
}
