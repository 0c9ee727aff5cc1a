import fc from 'fast-check';

export const user = (content) => ({ role: 'user', content });
export const assistant = (content, more = {}) => ({ role: 'assistant', content, ...more });
export const call = (id, name, args) => ({ id, type: 'function', function: { name, arguments: JSON.stringify(args) } });
export const tool = (name, description = `Runs ${name}`) => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object', properties: { city: { type: 'string' } } } },
});

/** A PNG's header, which is all that is read of it. */
export function pngUrl(width, height, padding = 0) {
  const header = Buffer.from('89504e470d0a1a0a0000000d49484452000000000000000008020000', 'hex');
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return `data:image/png;base64,${Buffer.concat([header, Buffer.alloc(padding, 7)]).toString('base64')}`;
}

export const image = (url) => ({ type: 'image_url', image_url: { url } });

export const AGENT_REQUEST = {
  model: 'inkling',
  max_tokens: 1024,
  messages: [
    { role: 'system', content: 'You are a concise assistant.' },
    user('What is the weather in Paris?'),
    assistant('Checking.', {
      reasoning_content: 'I need the tool.',
      tool_calls: [call('a', 'get_weather', { city: 'Paris' })],
    }),
    { role: 'tool', tool_call_id: 'a', content: 'Sunny, 21 °C, light wind from the west.' },
    user([{ type: 'text', text: 'And here?' }, image(pngUrl(1024, 768))]),
  ],
  tools: [tool('get_weather'), tool('mcp__files__read'), tool('mcp__files__write')],
};

const FRAGMENTS = [
  ...['the', ' quick', 'HTTPServer', 'camelCase', "it's", "WE'RE", "'ll", "'", 'x', 'A', 'naïve', 'Straße', 'ǅ', 'ʰ'],
  ...[
    ' ',
    '  ',
    '    ',
    '\t',
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    ' \n',
    '\u00a0',
    '\u3000',
    '\u2028',
    '\u0085',
    '\u200b',
    '\u001c',
    '\0',
  ],
  ...[
    '1',
    '42',
    '1234567',
    '3.14',
    '١٢٣',
    '½',
    '.',
    ',',
    ';\n',
    '//',
    '/',
    '=>',
    '{}',
    '"',
    '<',
    '>',
    '|',
    '_',
    '-',
    '$',
    '=',
  ],
  ...['你好', '世界', '这个提示词的长度是多少', '的', '，', '。', '々', 'カタカナ', 'ひらがな', '한국어', '𰻞', '鬱龘'],
  ...['Привет', ' мир', 'Ελληνικά', 'עברית', 'العربية', 'नमस्ते', 'ภาษาไทยไม่มีช่องว่าง', '🙂', '👩‍💻', '🇮🇹', '❤️', '𝒳'],
  ...['e\u0301', '\u0301', '\u0338', '\u212b', '\u1100\u1161', '\u11a8', '\u3099', 'か'],
];

/** Text of mixed scripts and odd white space, with some of these added tokens. */
export function mixedText(addedTokens = [], maxLength = 40) {
  const halves = addedTokens.flatMap((token) => [token, token, token.slice(0, 3), token.slice(3)]);
  const fragment = fc.constantFrom(...FRAGMENTS, ...halves);
  const run = fc.tuple(fragment, fc.integer({ min: 2, max: 90 })).map(([text, times]) => text.repeat(times));
  return fc
    .array(fc.oneof({ weight: 30, arbitrary: fragment }, { weight: 1, arbitrary: run }), { maxLength, size: 'max' })
    .map((parts) => parts.join(''));
}

/** A seeded source of numbers below a bound. */
export function randomFrom(seed) {
  let state = seed;
  return (bound) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * bound);
  };
}

export function randomText(random, fragments, extra = []) {
  const choices = [...FRAGMENTS, ...extra];
  return Array.from({ length: fragments }, () => choices[random(choices.length)]).join('');
}
