import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { PromptscaleError } from '../../core/errors';

export const MAX_FILE_BYTES = 256 * 1024 * 1024;

const SAMPLE = 8000;
const TAB = 9;

/** A file that cannot be counted. */
export class FileError extends PromptscaleError<'binary-file' | 'too-large' | 'bad-encoding'> {}

export function tooLarge(what: string): FileError {
  return new FileError('too-large', `${what} is over the limit of 256 MiB.`);
}

function binaryFile(): FileError {
  return new FileError('binary-file', 'This is a binary file, or UTF-16 without a byte-order mark.');
}

/** A decoder for the file that starts with `head`. It drops a byte-order mark. */
export function decoderFor(head: Uint8Array): (bytes?: Uint8Array, stream?: boolean) => string {
  const encoding = getBOMEncoding(head);
  const sample = encoding ? new Uint8Array() : head.subarray(0, SAMPLE);
  // An export may leave a stray NUL in a text, but not many.
  if (sample.includes(0) && sample.filter((byte) => byte === 0).length > sample.length / 100) throw binaryFile();
  const decoder = new TextDecoder(encoding ?? 'utf-8', { fatal: true });
  return (bytes, stream = false) => {
    try {
      return decoder.decode(bytes, { stream });
    } catch {
      if (sample.some((byte) => byte < TAB)) throw binaryFile();
      throw new FileError('bad-encoding', `The file is not valid ${decoder.encoding.toUpperCase()}. Save it as UTF-8.`);
    }
  };
}
