import type { Call, Role } from '../../request/request';
import { Template } from '../../template/jinja/template';
import { type Limits, PythonError } from '../../template/python/budget';
import { claim, join, type Str, textOf } from '../../template/python/traced';
import { type Dict, dictOf, type Value } from '../../template/python/values';
import { chatFormat } from './chat-format';
import type { Conversation, Message, Variables } from './conversation';
import { argumentText } from './kimi-k3';
import { toolsAsTypeScript, withSortedKeys } from './kimi-tools';
import {
  claimWrappers,
  type ContentForm,
  probeArgumentsAsText,
  probeContentForm,
  probeSystemWrappers,
  type Wrappers,
} from './probes';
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

/** How a template wants its values. */
interface Wants {
  formOf(role: Role): ContentForm;
  argumentsAsText(): boolean;
}

class TemplateFormat {
  private readonly template: Template;
  private readonly isKimi: boolean;
  private readonly forms = new Map<Role, ContentForm>();
  private readonly wrappers = new Map<boolean, Wrappers>();
  private takesText: boolean | undefined;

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
    const text = this.render(conversation, variables, limitsFor(conversation));
    if (!textOf(text)) throw new PythonError('it lays out nothing');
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
      // No sample holds a role whose own sample holds this one, so this ends.
      const render = (sample: Conversation, form: ContentForm): string =>
        this.probe(sample, { formOf: (other) => (other === role ? form : this.formOf(other)) });
      this.forms.set(role, probeContentForm(role, render));
    }
    return this.forms.get(role)!;
  }

  private argumentsAsText(): boolean {
    // A tool message's own form waits on this answer, so it is given the user's.
    const formOf = (role: Role): ContentForm => this.formOf(role === 'tool' ? 'user' : role);
    return (this.takesText ??=
      this.isKimi ||
      probeArgumentsAsText((sample, asText) => this.probe(sample, { formOf, argumentsAsText: () => asText })));
  }

  private wrappersOf(withTools: boolean): Wrappers {
    if (!this.wrappers.has(withTools))
      this.wrappers.set(
        withTools,
        probeSystemWrappers(withTools, (sample) => this.probe(sample)),
      );
    return this.wrappers.get(withTools)!;
  }

  private probe(sample: Conversation, wants?: Partial<Wants>): string {
    return textOf(this.render(sample, SAMPLE_VARIABLES, PROBE_LIMITS, wants));
  }

  /** What is not `assumed` about the template's wants is found by probing it. */
  private render(conversation: Conversation, given: Variables, limits: Limits, assumed?: Partial<Wants>): Str {
    const wants: Wants = {
      formOf: (role) => this.formOf(role),
      argumentsAsText: () => this.argumentsAsText(),
      ...assumed,
    };
    const { messages, tools } = conversation;
    const variables: Variables = new Map(this.specialTokens);
    variables.set(
      'messages',
      messages.map((message) => messageValue(message, wants)),
    );
    const definitions = tools.map(({ definition }): Value => definition);
    variables.set('tools', tools.length === 0 ? null : this.isKimi ? withSortedKeys(definitions) : definitions);
    const typeScript = this.isKimi && tools.length > 0 ? toolsAsTypeScript(tools) : undefined;
    if (typeScript) variables.set('tools_ts_str', typeScript);
    for (const [name, value] of given) variables.set(name, value);
    return this.template.render(variables, limits);
  }
}

function messageValue(message: Message, wants: Wants): Dict {
  const { role, calls, part } = message;
  const fields = {
    role,
    content: contentOf(message, wants.formOf(role)),
    name: message.name,
    tool_call_id: message.toolCallId,
    reasoning_content: message.reasoning,
    tool_calls: calls.length > 0 ? calls.map((call) => callValue(call, wants.argumentsAsText())) : undefined,
  };
  return dictOf(fields, part);
}

function contentOf({ texts, part }: Message, form: ContentForm): Value {
  if (texts.length > 1 && (form === 'list' || form === 'always-list'))
    return texts.map((text) => dictOf({ type: 'text', text }, text.origin));
  const text = claim(join(texts, '\n'), part);
  return form === 'joined' || form === 'list' ? text : [dictOf({ type: 'text', text })];
}

function callValue(call: Call, asText: boolean): Dict {
  const args = asText ? claim(argumentText(call), call.part) : call.arguments;
  return dictOf(
    { id: call.id, type: 'function', function: dictOf({ name: call.name, arguments: args }, call.part) },
    call.part,
  );
}

const SAMPLE_VARIABLES: Variables = new Map([['add_generation_prompt', true]]);
const PROBE_LIMITS: Limits = { steps: 500_000, length: 1 << 20 };

/** Far above what published templates need, of which some are quadratic in the number of messages. */
function limitsFor({ messages, size }: Conversation): Limits {
  return { steps: 6_000_000 + 8 * size + 40 * messages.length ** 2, length: 4_000_000 + 16 * size };
}
