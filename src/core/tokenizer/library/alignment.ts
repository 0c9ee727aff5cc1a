import { BYTE_TOKEN, METASPACE } from '../tokenizer-json';

/** The library gives no offsets, so each token's spelling is looked for just after the last one. */
export function alignTokens(tokens: string[], text: string): number[] {
  const fold = (spelling: string): string => spelling.toLowerCase().replaceAll(METASPACE, ' ');
  let at = 0;
  return tokens.map((token, index) => {
    const byte = BYTE_TOKEN.exec(token)?.[1];
    if (byte) {
      const value = Number.parseInt(byte, 16);
      at += value >= 0xf0 ? 2 : Number((value & 0xc0) !== 0x80);
    } else {
      const whole = fold(token.replace(/^##(?=.)/, ''));
      const ahead = fold(text.slice(at, at + whole.length + 32));
      // A space at the start may be one that the tokenizer added.
      const spelling = ahead.startsWith(whole) ? whole : whole.trimStart();
      const found = ahead.indexOf(spelling);
      at += found < 0 ? 1 : found + spelling.length;
    }
    return index === tokens.length - 1 ? text.length : Math.min(at, text.length);
  });
}
