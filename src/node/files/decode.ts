import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

export const MAX_FILE_BYTES = 256 * 1024 * 1024;

const SAMPLE = 8000;
const TAB = 9;

/** A file that cannot be counted. The message names the cause. */
export class FileError extends Error {}

export class BinaryFile extends FileError {
  constructor() {
    super('This is a binary file, or UTF-16 without a byte-order mark.');
  }
}

export function tooLarge(what: string): FileError {
  return new FileError(`${what} is over the limit of 256 MiB.`);
}

/** A decoder for the file that starts with `head`. It drops a byte-order mark. */
export function decoderFor(head: Uint8Array): (bytes?: Uint8Array, stream?: boolean) => string {
  const encoding = getBOMEncoding(head);
  const sample = encoding ? new Uint8Array() : head.subarray(0, SAMPLE);
  // An export may leave a stray NUL in a text, but not many.
  if (sample.includes(0) && sample.filter((byte) => byte === 0).length > sample.length / 100) throw new BinaryFile();
  const decoder = new TextDecoder(encoding ?? 'utf-8', { fatal: true });
  return (bytes, stream = false) => {
    try {
      return decoder.decode(bytes, { stream });
    } catch {
      if (sample.some((byte) => byte < TAB)) throw new BinaryFile();
      throw new FileError(`The file is not valid ${decoder.encoding.toUpperCase()}. Save it as UTF-8.`);
    }
  };
}
