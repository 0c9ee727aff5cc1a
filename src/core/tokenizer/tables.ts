import type { AddedToken } from './added-tokens';
import type { Vocabulary } from './bpe/vocabulary';
import type { SplitTables } from './split/splitter';

/** A tokenizer compiled for the tuned engine. */
export interface Tables {
  split: SplitTables;
  vocabulary: Vocabulary;
  nfc: boolean;
  addedTokens: AddedToken[];
  /** How many tokens the vocabulary has, without the added ones. */
  size: number;
}

/** Raise this with any change to what the tables mean: stored ones are then compiled again. */
export const TABLES_VERSION = 1;

interface ArrayReference {
  $array: 'bytes' | 'integers';
  offset: number;
  length: number;
}

/** The header's length, the header as JSON, then each array on a four-byte boundary. */
export function serializeTables(tables: Tables): Buffer {
  const arrays: Buffer[] = [];
  let offset = 0;
  const json = JSON.stringify(tables, (_, value: unknown) => {
    if (!(value instanceof Uint8Array || value instanceof Int32Array)) return value;
    const reference: ArrayReference = {
      $array: value instanceof Uint8Array ? 'bytes' : 'integers',
      offset,
      length: value.length,
    };
    arrays.push(padded(Buffer.from(value.buffer, value.byteOffset, value.byteLength)));
    offset += arrays.at(-1)!.length;
    return reference;
  });
  const header = padded(Buffer.from(json));
  return Buffer.concat([Buffer.from(Uint32Array.of(header.length).buffer), header, ...arrays]);
}

/** The arrays are views of `file`, so nothing large is parsed or copied. */
export function deserializeTables(file: Buffer): Tables {
  const dataStart = 4 + file.readUInt32LE(0);
  return JSON.parse(file.toString('utf8', 4, dataStart), (_, value: Partial<ArrayReference> | null) => {
    if (!value?.$array) return value;
    const start = file.byteOffset + dataStart + value.offset!;
    const buffer = file.buffer as ArrayBuffer;
    return new (value.$array === 'bytes' ? Uint8Array : Int32Array)(buffer, start, value.length);
  }) as Tables;
}

function padded(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, ' ')]);
}
