export const REPLACE = { type: 'Replace', pattern: { String: ' ' }, content: '▁' };
export const PREPEND = { type: 'Sequence', normalizers: [{ type: 'Prepend', prepend: '▁' }, REPLACE] };
export const metaspace = (scheme, split = false) => ({
  type: 'Metaspace',
  replacement: '▁',
  prepend_scheme: scheme,
  split,
});

export const vocabOf = (tokens) => Object.fromEntries(tokens.map((token, id) => [token, id]));

/** A `tokenizer.json` of Llama 2's kind, with these steps. */
export function sentencePiece(steps) {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
  return {
    added_tokens: [{ id: 1, content: '<s>', normalized: false, special: true }],
    ...steps,
    model: {
      type: 'BPE',
      byte_fallback: true,
      fuse_unk: true,
      unk_token: '<unk>',
      vocab: vocabOf(['<unk>', '<s>', ...bytes, '▁', 'a', 'b', 'é', '▁a', '▁▁']),
      merges: ['▁ a', '▁ ▁'],
    },
  };
}
