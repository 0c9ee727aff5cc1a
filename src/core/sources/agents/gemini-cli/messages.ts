import type { JsonNode } from '../../../json/node';
import { lastNameIn } from '../../../text/words';
import { type History, listAt, objectAt } from '../../logs/nodes';
import { type Cutting, sectionsOf } from '../sections';

interface Message {
  record: JsonNode;
  /** What a patch has put in the place of its content. */
  content?: JsonNode;
  /** Its own content, and that of the results of its tool calls. */
  said: JsonNode[];
  results: JsonNode[];
}

const CONTEXT: Cutting = {
  name: 'session context',
  bounds: /^--- Context from: (.+) ---$|^<\/\w+_context>/gm,
  sectionAt: ([, file]) => (file ? { name: lastNameIn(file), file } : undefined),
};

/** The messages of a chat, as the lines so far have left them. */
export class Messages {
  private all = new Map<string | undefined, Message>();
  /** The conversation before each message, and with the last. It is made again if any but the last changes. */
  private readonly befores = new Map<string | undefined, History | undefined>();
  private end: { id: string | undefined; history: History } | undefined;
  private isStale = false;
  private readonly summaries = new Set<string>();
  private isCompacted = false;

  /** Adds a message, or replaces the one with its id. */
  put(record: JsonNode, content = record.get('content')): void {
    const [id, type] = [record.string('id'), record.string('type')];
    if (type !== 'user' && type !== 'gemini') return;
    const message = messageOf(record, content);
    this.isStale ||= this.all.has(id) && id !== this.end?.id;
    this.all.set(id, message);
    if (!this.isStale) this.link(id, message);
    const text = partsOf(content)[0]?.string('text') ?? '';
    if (!text.includes('<state_snapshot>') || type !== 'user' || this.summaries.has(text)) return;
    this.summaries.add(text);
    this.isCompacted = true;
  }

  /** Takes a checkpoint, a patch or a rewind. */
  amend(line: JsonNode): void {
    const [checkpoint, patch, rewindTo] = [
      line.get('$set')?.get('messages'),
      line.get('$patch'),
      line.string('$rewindTo'),
    ];
    if (!checkpoint && !patch && rewindTo === undefined) return;
    this.isStale = true;
    if (checkpoint) this.all.clear();
    for (const record of checkpoint?.children ?? []) this.put(record);
    if (patch) this.patch(patch);
    if (rewindTo === undefined) return;
    const ids = [...this.all.keys()];
    for (const id of ids.slice(Math.max(ids.indexOf(rewindTo), 0))) this.all.delete(id);
  }

  before(id: string | undefined): History | undefined {
    if (this.isStale) {
      [this.isStale, this.end] = [false, undefined];
      for (const [own, message] of this.all) this.link(own, message);
    }
    return this.befores.get(id);
  }

  /** Whether a summary has replaced messages since this was last asked. */
  takeCompaction(): boolean {
    const { isCompacted } = this;
    this.isCompacted = false;
    return isCompacted;
  }

  private patch(patch: JsonNode): void {
    const idsIn = (key: string): string[] => patch.get(key)?.children.map(({ text }) => text) ?? [];
    for (const update of [patch, ...(patch.get('updates')?.children ?? [])]) {
      const message = this.all.get(update.string('id') ?? '');
      if (!message) continue;
      for (const changed of update.get('toolCalls')?.children ?? []) {
        const call = message.record.get('toolCalls')?.children.find((own) => own.string('id') === changed.string('id'));
        if (changed.get('result')) call?.children.push(changed.get('result')!);
      }
      this.put(message.record, update.get('content') ?? message.content);
    }
    for (const id of idsIn('removeIds')) this.all.delete(id);
    // Those that are listed go to the end, in that order.
    for (const id of idsIn('orderIds')) {
      const message = this.all.get(id);
      if (message && this.all.delete(id)) this.all.set(id, message);
    }
  }

  /** Newer versions log results twice: with their calls, and as the message that follows. That one is what was sent. */
  private link(id: string | undefined, { said, results }: Message): void {
    const { end } = this;
    let before = end && end.id === id ? this.befores.get(id) : end?.history;
    const answers = said[0]?.get('parts')!.children.some((part) => part.get('functionResponse'));
    if (answers && before && end!.id !== id) before = { before: before.before, items: this.all.get(end!.id)!.said };
    this.befores.set(id, before);
    this.end = { id, history: { before, items: [...said, ...results] } };
  }
}

function messageOf(record: JsonNode, content: JsonNode | undefined): Message {
  const contentOf = (role: string, parts: JsonNode[]): JsonNode[] =>
    parts.length > 0 ? [objectAt(record, { role, parts: listAt(record, parts) })] : [];
  const parts = partsOf(content).flatMap((part) =>
    part.string('text')?.startsWith('<session_context>') ? sectionsOf(part.get('text')!, CONTEXT) : part,
  );
  const calls = record.get('toolCalls')?.children ?? [];
  if (!parts.some((part) => part.get('functionCall'))) parts.push(...calls.map(partOfCall));
  return {
    record,
    content,
    said: contentOf(record.string('type') === 'user' ? 'user' : 'model', parts),
    results: contentOf(
      'user',
      calls.flatMap((call) => partsOf(call.get('result'))),
    ),
  };
}

/** Content is a string, a part, or a list of either. */
function partsOf(content: JsonNode | undefined): JsonNode[] {
  const given = content?.type === 'array' ? content.children : content ? [content] : [];
  return given.flatMap((part) =>
    part.type !== 'string' ? part : part.text ? objectAt(part, { text: part.text }) : [],
  );
}

function partOfCall(call: JsonNode): JsonNode {
  const functionCall = objectAt(call, { id: call.get('id'), name: call.get('name'), args: call.get('args') });
  return objectAt(call, { functionCall });
}
