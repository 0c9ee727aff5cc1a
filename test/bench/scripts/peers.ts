import { Template } from '@huggingface/jinja';
import { Tokenizer } from '@huggingface/tokenizers';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export function libraryCounter(folder) {
  const tokenizer = new Tokenizer(readJson(folder, 'tokenizer.json'), {});
  return (text) => tokenizer.tokenize(text).length;
}

/** Counts a request with `JSON.parse` and the two Hugging Face libraries, used directly. */
export function libraryRequestCounter(folder) {
  const count = libraryCounter(folder);
  const config = readJson(folder, 'tokenizer_config.json');
  const file = join(folder, 'chat_template.jinja');
  const template = new Template(existsSync(file) ? readFileSync(file, 'utf8') : config.chat_template);
  return (text) => {
    const { messages, tools = [] } = JSON.parse(text);
    for (const call of messages.flatMap((message) => message.tool_calls ?? []))
      call.function.arguments = JSON.parse(call.function.arguments);
    return count(
      template.render({
        messages,
        tools,
        add_generation_prompt: true,
        bos_token: config.bos_token,
        eos_token: config.eos_token,
      }),
    );
  };
}
