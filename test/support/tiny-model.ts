/** The files of a model whose every byte is a token, so that its counts can be worked out by eye. */
export function tinyModel(template = '{% for m in messages %}[{{ m.content }}]{% endfor %}', more = {}) {
  let spare = 0x100;
  const printable = (byte) => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
  const vocab = Object.fromEntries(
    Array.from({ length: 256 }, (_, byte) => [String.fromCharCode(printable(byte) ? byte : spare++), byte]),
  );
  const tokenizer = {
    added_tokens: [],
    pre_tokenizer: { type: 'ByteLevel', add_prefix_space: false, use_regex: true },
    model: { type: 'BPE', vocab, merges: [] },
    ...more,
  };
  return {
    // Padded to the size at which a hub serves a file from its CDN.
    'tokenizer.json': JSON.stringify(tokenizer).padEnd(200_000),
    'tokenizer_config.json': JSON.stringify({ bos_token: { content: '^' }, eos_token: '$' }),
    ...(template && { 'chat_template.jinja': template }),
  };
}
