import { imageDimensionsFromData } from 'image-dimensions';
import type { JsonNode } from '../json/node';
import type { Image } from './request';

const FORMATS = ['png', 'jpeg', 'gif', 'webp'];

type Measure = Pick<Image, 'size' | 'isRemote'>;

/** Measures an image given as base64, a `data:` URL or an address. */
export function measureImage(source: JsonNode): Measure {
  return (source.memo ??= measure(source.text)) as Measure;
}

function measure(source: string): Measure {
  if (/^\s*https?:\/\//i.test(source)) return { size: undefined, isRemote: true };
  const start = /^\s*data:[^,]{0,256},/i.exec(source)?.[0].length ?? 0;

  // The size is in the header, which only a JPEG's metadata can push far in.
  for (let length = 512; ; length *= 16) {
    const bytes = decodeStart(source.slice(start, start + length));
    const { width = 0, height = 0, type = '' } = imageDimensionsFromData(bytes) ?? {};
    if (width > 0 && height > 0 && FORMATS.includes(type)) return { size: { width, height }, isRemote: false };
    if (bytes[0] !== 0xff || start + length >= source.length) return { size: undefined, isRemote: false };
  }
}

/** Logs cut base64 off anywhere and wrap it, and Google's clients write its URL-safe form. */
function decodeStart(base64: string): Uint8Array {
  const digits = base64
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .replace(/[^A-Za-z0-9+/]/g, '');
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}
