import { assistant, call, pngUrl, user } from './samples';

// One conversation in each dialect, and one example in each shape of training data.

const [RULES, QUESTION, LEAD, REPLY, OTHER] = [
  'Answer as a harbour master.',
  'When is high tide?',
  'Let me look.',
  'At six.',
  'Ask later.',
];
const RESULT = { tide: 'High at six' };
const RESULT_TEXT = '{"tide": "High at six"}';
const [NAME, DESCRIPTION, ARGS] = ['tides', 'Lists the tides of a port.', { port: 'Hull' }];
const SCHEMA = { type: 'object', properties: { port: { type: 'string' } }, required: ['port'] };
const IMAGE_URL = pngUrl(56, 28);
const IMAGE = IMAGE_URL.split(',')[1];

const tools = [{ type: 'function', function: { name: NAME, description: DESCRIPTION, parameters: SCHEMA } }];
const text = (value, type = 'text') => ({ type, text: value });
const system = { role: 'system', content: RULES };

export const CHAT = {
  messages: [
    system,
    user([text(QUESTION), { type: 'image_url', image_url: { url: IMAGE_URL } }]),
    assistant(LEAD, { tool_calls: [call('c1', NAME, ARGS)] }),
    { role: 'tool', tool_call_id: 'c1', content: RESULT_TEXT },
  ],
  tools,
};

const gemini = {
  systemInstruction: { parts: [{ text: RULES }] },
  contents: [
    { role: 'user', parts: [{ text: QUESTION }, { inlineData: { mimeType: 'image/png', data: IMAGE } }] },
    { role: 'model', parts: [{ text: LEAD }, { functionCall: { name: NAME, args: ARGS } }] },
    { role: 'user', parts: [{ functionResponse: { name: NAME, response: RESULT } }] },
  ],
  tools: [
    { functionDeclarations: [{ name: NAME, description: DESCRIPTION, parameters: { ...SCHEMA, type: 'OBJECT' } }] },
  ],
  generationConfig: { temperature: 0.5, stopSequences: ['THE END'] },
};
const inSnakeCase = (body) =>
  JSON.parse(
    JSON.stringify(body).replace(/"[a-z]+[A-Z]\w*":/g, (key) =>
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    ),
  );

export const BODIES = {
  'Chat Completions': CHAT,
  Messages: {
    system: [{ ...text(RULES), cache_control: { type: 'ephemeral' } }],
    messages: [
      user([text(QUESTION), { type: 'image', source: { type: 'base64', media_type: 'image/png', data: IMAGE } }]),
      assistant([text(LEAD), { type: 'tool_use', id: 'c1', name: NAME, input: ARGS }]),
      user([{ type: 'tool_result', tool_use_id: 'c1', content: [text(RESULT_TEXT)] }]),
    ],
    tools: [{ name: NAME, description: DESCRIPTION, input_schema: SCHEMA }],
  },
  Responses: {
    instructions: RULES,
    input: [
      user([text(QUESTION, 'input_text'), { type: 'input_image', image_url: IMAGE_URL }]),
      { type: 'message', ...assistant([text(LEAD, 'output_text')]) },
      { type: 'function_call', call_id: 'c1', name: NAME, arguments: JSON.stringify(ARGS) },
      { type: 'function_call_output', call_id: 'c1', output: RESULT_TEXT },
    ],
    tools: [{ type: 'namespace', name: 'sea', tools: [{ type: 'function', ...tools[0].function }] }],
  },
  Gemini: gemini,
  'Gemini in snake_case': inSnakeCase(gemini),
  "a batch of Gemini's": { key: 'a', request: gemini },
  Converse: {
    system: [{ text: RULES }, { cachePoint: { type: 'default' } }],
    messages: [
      user([{ text: QUESTION }, { image: { format: 'png', source: { bytes: IMAGE } } }]),
      assistant([{ text: LEAD }, { toolUse: { toolUseId: 'c1', name: NAME, input: ARGS } }]),
      user([{ toolResult: { toolUseId: 'c1', content: [{ json: RESULT }], status: 'success' } }]),
    ],
    toolConfig: { tools: [{ toolSpec: { name: NAME, description: DESCRIPTION, inputSchema: { json: SCHEMA } } }] },
    inferenceConfig: { maxTokens: 100 },
  },
  Ollama: {
    messages: [
      system,
      { ...user(QUESTION), images: [IMAGE] },
      assistant(LEAD, { tool_calls: [{ function: { name: NAME, arguments: ARGS } }] }),
      { role: 'tool', tool_name: NAME, content: RESULT_TEXT },
    ],
    tools,
    options: { num_ctx: 4096 },
  },
  'the AI SDK': {
    system: RULES,
    messages: [
      user([text(QUESTION), { type: 'image', image: IMAGE_URL }]),
      assistant([text(LEAD), { type: 'tool-call', toolCallId: 'c1', toolName: NAME, input: ARGS }]),
      {
        role: 'tool',
        content: [{ type: 'tool-result', toolCallId: 'c1', toolName: NAME, output: { type: 'json', value: RESULT } }],
      },
    ],
    tools,
  },
  "the AI SDK's interface": {
    messages: [
      { id: '1', role: 'system', content: RULES, parts: [text(RULES)] },
      { id: '2', role: 'user', parts: [text(QUESTION), { type: 'file', mediaType: 'image/png', url: IMAGE_URL }] },
      {
        id: '3',
        role: 'assistant',
        parts: [
          text(LEAD),
          { type: `tool-${NAME}`, toolCallId: 'c1', state: 'output-available', input: ARGS, output: RESULT },
        ],
      },
    ],
    tools,
  },
  LangChain: {
    messages: [
      { type: 'system', content: RULES, additional_kwargs: {} },
      { type: 'human', data: { content: CHAT.messages[1].content, response_metadata: {} } },
      {
        lc: 1,
        type: 'constructor',
        id: ['langchain', 'schema', 'messages', 'AIMessage'],
        kwargs: { content: LEAD, tool_calls: [{ id: 'c1', name: NAME, args: ARGS }] },
      },
      { type: 'tool', tool_call_id: 'c1', content: RESULT_TEXT },
    ],
    tools,
  },
};

const exchange = (answer) => ({ messages: [user(QUESTION), assistant(answer)] });
const both = [exchange(REPLY), exchange(OTHER)];
const turn = (from, value) => ({ from, value });

/** A twin is a bare body, or a text. */
export const EXAMPLES = {
  ShareGPT: {
    record: {
      system: RULES,
      conversations: [
        turn('human', QUESTION),
        turn('function_call', JSON.stringify({ name: NAME, arguments: ARGS })),
        turn('observation', RESULT_TEXT),
        turn('gpt', REPLY),
      ],
      tools: JSON.stringify([tools[0].function]),
    },
    twins: [
      {
        messages: [
          system,
          user(QUESTION),
          assistant('', { tool_calls: [{ function: { name: NAME, arguments: ARGS } }] }),
          { role: 'tool', content: RESULT_TEXT },
          assistant(REPLY),
        ],
        tools,
      },
    ],
  },
  Alpaca: {
    record: { instruction: LEAD, input: QUESTION, output: REPLY, system: RULES, history: [[QUESTION, OTHER]] },
    twins: [{ messages: [system, user(QUESTION), assistant(OTHER), user(`${LEAD}\n${QUESTION}`), assistant(REPLY)] }],
  },
  'a prompt and its completion': {
    record: { prompt: 'It is hi', completion: 'gh at six.' },
    twins: ['It is high at six.'],
  },
  'the same as messages': {
    record: { prompt: [user(QUESTION)], completion: [assistant(REPLY)] },
    twins: [exchange(REPLY)],
  },
  'a preference': {
    record: { prompt: [user(QUESTION)], chosen: [assistant(REPLY)], rejected: [assistant(OTHER)] },
    twins: both,
  },
  'a preference of texts': {
    record: { prompt: QUESTION, chosen: REPLY, rejected: OTHER },
    twins: [QUESTION + REPLY, QUESTION + OTHER],
  },
  'a preference of whole conversations': {
    record: {
      prompt: QUESTION,
      chosen: both[0].messages,
      rejected: both[1].messages,
      messages: both[0].messages,
      score: 8,
    },
    twins: both,
  },
  'a preference of turns': {
    record: { conversations: [turn('human', QUESTION)], chosen: turn('gpt', REPLY), rejected: turn('gpt', OTHER) },
    twins: both,
  },
  "OpenAI's preference": {
    record: {
      input: { messages: [user(QUESTION)] },
      preferred_output: [assistant(REPLY)],
      non_preferred_output: [assistant(OTHER)],
    },
    twins: both,
  },
  'a text': { record: { text: QUESTION }, twins: [QUESTION] },
  'blocks with a value': {
    record: { messages: [user([{ type: 'text', value: QUESTION }]), assistant(REPLY, { weight: 1 })] },
    twins: [exchange(REPLY)],
  },
};
