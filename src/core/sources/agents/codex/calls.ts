import { asCount, asText, type Json } from '../../../json/plain';
import type { ModelCall } from '../../logs/log';
import { readUsage, type Usage } from '../../logs/usage';
import type { CallReader, SessionHead } from '../agent';
import { textsIn, timeOfLine } from '../lines';

/** A fork replays its parent's lines in one burst, with new times. No call of its own comes this soon after them. */
const BURST_MS = 1000;

/** Whether the user wrote a text. Codex also sends its own context under that role. */
export function isPrompt(text: string): boolean {
  return !/^\s*(?:<(?!image\b)[a-z_]+>|# AGENTS\.md instructions)/.test(text);
}

/** A call is a `token_usage_record` or, in earlier versions, a `token_count` with new figures. */
export class RolloutCalls implements CallReader {
  readonly head: SessionHead = { isSubagent: false };
  private hasMeta = false;
  /** The threads that it replays. In a fork that has lost its first line, only they tell its copies. */
  private readonly replayed = new Set<string | undefined>();
  private model: string | undefined;
  private serviceTier: string | undefined;
  private contextWindow: number | undefined;
  /** The call of the last record, until the `token_count` that repeats it has come. */
  private recorded: ModelCall | undefined;
  private lastFigures = '';
  /** In a fork, the time of the last line that it replayed, until it makes a call of its own. */
  private replayedAt: number | undefined;

  read(line: Json): ModelCall[] {
    const payload = line?.payload;
    const type = asText(line?.type);
    switch (type === 'event_msg' ? asText(payload?.type) : type) {
      case 'session_meta':
        this.readMeta(line);
        break;
      case 'turn_context':
        this.model = asText(payload?.model) ?? this.model;
        break;
      case 'thread_settings_applied':
        this.model = asText(payload?.thread_settings?.model) ?? this.model;
        this.serviceTier = asText(payload?.thread_settings?.service_tier);
        break;
      case 'task_started':
        this.contextWindow = asCount(payload?.model_context_window) ?? this.contextWindow;
        break;
      case 'response_item':
        if (asText(payload?.role) === 'user') this.head.prompt ||= promptIn(payload);
        break;
      case 'token_usage_record':
        return this.readRecord(line);
      case 'token_count':
        return this.readCount(line);
    }
    return [];
  }

  /** Only the first is the log's own. A fork goes on with a copy of its parent's. */
  private readMeta(line: Json): void {
    const meta = line?.payload;
    if (this.hasMeta) {
      this.replayed.add(asText(meta?.id));
      // Not every version names the parent in a fork's own.
      if (!this.lastFigures && asText(meta?.id) !== this.head.id) this.replayedAt ??= timeOfLine(line);
      return;
    }
    this.hasMeta = true;
    // Lines are numbered from 0, so the log's own is lost.
    if (asCount(line?.ordinal) === 1 && !meta?.history_base) {
      this.head.folder = asText(meta?.cwd);
      return this.readMeta(line);
    }
    const spawn = meta?.source?.subagent?.thread_spawn;
    const parent = asText(meta?.parent_thread_id ?? spawn?.parent_thread_id);
    Object.assign(this.head, {
      id: asText(meta?.id),
      parent,
      isSubagent: Boolean(parent ?? meta?.source?.subagent),
      folder: asText(meta?.cwd),
      title: asText(meta?.agent_path ?? spawn?.agent_role ?? meta?.agent_nickname)?.replace(/^\/root\//, ''),
    });
    if (meta?.forked_from_id ?? meta?.history_base) this.replayedAt = timeOfLine(line);
  }

  private readRecord(line: Json): ModelCall[] {
    const payload = line?.payload;
    const usage = readUsage(payload?.usage, asText(payload?.service_tier) ?? this.serviceTier);
    if (!usage) return [];
    const { id } = this.head;
    const thread = asText(payload?.thread_id);
    const isCopy = thread !== undefined && (id === undefined ? this.replayed.has(thread) : thread !== id);
    if (!isCopy) this.replayedAt = undefined;
    this.recorded = this.callOf(line, usage, asText(payload?.response_id), isCopy);
    this.recorded.model = asText(payload?.model) ?? this.model;
    return [this.recorded];
  }

  /** Not every `token_count` is a call: one also comes with new rate limits, and as an estimate after a compaction. */
  private readCount(line: Json): ModelCall[] {
    const info = line?.payload?.info;
    const usage = readUsage(info?.last_token_usage, this.serviceTier);
    const figures = `${usage?.input} ${usage?.output} ${asCount(info?.total_token_usage?.input_tokens)}`;
    if (!usage || figures === this.lastFigures) return [];
    this.lastFigures = figures;
    this.contextWindow = asCount(info?.model_context_window) ?? this.contextWindow;
    const { recorded } = this;
    this.recorded = undefined;
    if (recorded) {
      recorded.contextWindow = this.contextWindow;
      return [];
    }

    const time = timeOfLine(line)!;
    const isCopy = time - this.replayedAt! < BURST_MS;
    this.replayedAt = isCopy ? Math.max(time, this.replayedAt!) : undefined;
    return [this.callOf(line, usage, `${this.head.id} ${time} ${figures}`, isCopy)];
  }

  /** A copy has lost its time, so it gets no id by which it could stand in for its original. */
  private callOf(line: Json, usage: Usage, id: string | undefined, isCopy: boolean): ModelCall {
    const { model, contextWindow, head } = this;
    const time = timeOfLine(line);
    return { id: isCopy ? undefined : id, time, model, usage, contextWindow, isCopy, isOfSubagent: head.isSubagent };
  }
}

/** An editor's extension puts the open files before the request, and an image comes between tags. */
function promptIn(message: Json): string | undefined {
  const text = textsIn(message).find((own) => !/^<\/?image\b/.test(own));
  return text && isPrompt(text) ? text.split('## My request for Codex:').at(-1)!.trim() : undefined;
}
