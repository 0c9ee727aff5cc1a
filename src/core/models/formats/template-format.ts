import type { Call, Role } from '../../request/request';
import { Template } from '../../template/jinja/template';
import { type Limits, PythonError } from '../../template/python/budget';
import { claim, join, type Str, textOf } from '../../template/python/traced';
import { type Dict, dictOf, type Value } from '../../template/python/values';
import { chatFormat } from './chat-format';
import type { Conversation, Message, Variables } from './conversation';
import { argumentText } from './kimi-k3';
import { toolsAsTypeScript, withSortedKeys } from './kimi-tools';
import { claimWrappers, type ContentForm, probeContentForm, probeSystemWrappers, type Wrappers } from './probes';
import type { Format, Segment } from './prompt';

export interface TemplateSources {
  default?: string;
  tool_use?: string;
}

/** A model's own chat template, or its pair of them. */
export function templateFormat(sources: TemplateSources, specialTokens: Map<string, string>): Format {
  const formats = new Map<string, TemplateFormat>();
  return chatFormat(
    (conversation, variables) => {
      const source = (conversation.tools.length > 0 ? sources.tool_use : undefined) ?? sources.default;
      if (source === undefined) throw new PythonError('the model has several templates and none is named "default"');
      if (!formats.has(source)) formats.set(source, new TemplateFormat(source, specialTokens));
      return [formats.get(source)!.layOut(conversation, variables)];
    },
    { mayDropMessages: true },
  );
}

class TemplateFormat {
  private readonly template: Template;
  private readonly isKimi: boolean;
  private readonly forms = new Map<Role, ContentForm>();
  private readonly wrappers = new Map<boolean, Wrappers>();

  constructor(
    source: string,
    private readonly specialTokens: Map<string, string>,
  ) {
    try {
      this.template = new Template(source);
    } catch (error) {
      throw new PythonError(`the template itself cannot be run: ${(error as Error).message}`);
    }
    this.isKimi = /\btools_ts_str\b/.test(source);
  }

  layOut(conversation: Conversation, variables: Variables): Segment[] {
    const text = this.render(conversation, variables, (role) => this.formOf(role));
    const [first] = conversation.messages;
    return [
      {
        text:
          first?.role === 'system'
            ? claimWrappers(text, first.part, this.wrappersOf(conversation.tools.length > 0))
            : text,
      },
    ];
  }

  private formOf(role: Role): ContentForm {
    if (!this.forms.has(role)) {
      const formWith = (form: ContentForm) => (other: Role) =>
        other === role ? form : other === 'user' ? this.formOf('user') : 'joined';
      this.forms.set(
        role,
        probeContentForm(role, (sample, form) => textOf(this.render(sample, SAMPLE_VARIABLES, formWith(form), true))),
      );
    }
    return this.forms.get(role)!;
  }

  private wrappersOf(withTools: boolean): Wrappers {
    if (!this.wrappers.has(withTools)) {
      const render = (sample: Conversation): string =>
        textOf(this.render(sample, SAMPLE_VARIABLES, (role) => this.formOf(role), true));
      this.wrappers.set(withTools, probeSystemWrappers(withTools, render));
    }
    return this.wrappers.get(withTools)!;
  }

  private render(
    conversation: Conversation,
    given: Variables,
    formOf: (role: Role) => ContentForm,
    isProbe = false,
  ): Str {
    const { messages, tools } = conversation;
    const variables: Variables = new Map(this.specialTokens);
    variables.set(
      'messages',
      messages.map((message) => this.messageValue(message, formOf(message.role))),
    );
    const definitions = tools.map(({ definition }): Value => definition);
    variables.set('tools', tools.length === 0 ? null : this.isKimi ? withSortedKeys(definitions) : definitions);
    const typeScript = this.isKimi && tools.length > 0 ? toolsAsTypeScript(tools) : undefined;
    if (typeScript) variables.set('tools_ts_str', typeScript);
    for (const [name, value] of given) variables.set(name, value);
    return this.template.render(variables, isProbe ? PROBE_LIMITS : limitsFor(conversation));
  }

  private messageValue(message: Message, form: ContentForm): Dict {
    const { texts, calls, part } = message;
    const asList = form === 'always-list' || (form === 'list' && texts.length > 1);
    const fields = {
      role: message.role,
      content: asList
        ? texts.map((text) => dictOf({ type: 'text', text }, texts.length > 1 ? text.origin : undefined))
        : claim(join(texts, '\n'), part),
      name: message.name,
      tool_call_id: message.toolCallId,
      reasoning_content: message.reasoning,
      tool_calls: calls.length > 0 ? calls.map((call) => this.callValue(call)) : undefined,
    };
    return dictOf(fields, part);
  }

  private callValue(call: Call): Dict {
    const args = this.isKimi ? claim(argumentText(call), call.part) : call.arguments;
    return dictOf(
      { id: call.id, type: 'function', function: dictOf({ name: call.name, arguments: args }, call.part) },
      call.part,
    );
  }
}

const SAMPLE_VARIABLES: Variables = new Map([['add_generation_prompt', true]]);
const PROBE_LIMITS: Limits = { steps: 500_000, length: 1 << 20 };

/** Far above what published templates need, of which some are quadratic in the number of messages. */
function limitsFor({ messages, size }: Conversation): Limits {
  return { steps: 6_000_000 + 8 * size + 40 * messages.length ** 2, length: 4_000_000 + 16 * size };
}
