import { imageDimensionsFromData } from 'image-dimensions';
import type { JsonNode } from '../json/node';
import type { Image } from './request';

export const PATCH = 28;
const REMOTE_IMAGE_TOKENS = 1024;
const FORMATS = ['png', 'jpeg', 'gif', 'webp'];

type Measure = Omit<Image, 'part'>;

/** Measures an image given as base64, a `data:` URL or an `http(s)` URL. */
export function measureImage(source: JsonNode): Measure {
  return (source.memo ??= measure(source.text)) as Measure;
}

function measure(source: string): Measure {
  if (/^\s*https?:\/\//i.test(source)) return { tokens: REMOTE_IMAGE_TOKENS, remote: true };
  const start = /^\s*data:[^,]{0,256},/i.exec(source)?.[0].length ?? 0;

  // The size is in the header, which only a JPEG's metadata can push far in.
  for (let length = 512; ; length *= 16) {
    const bytes = Buffer.from(source.slice(start, start + length), 'base64');
    const { width = 0, height = 0, type = '' } = imageDimensionsFromData(bytes) ?? {};
    if (width > 0 && height > 0 && FORMATS.includes(type)) {
      return { tokens: Math.ceil(width / PATCH) * Math.ceil(height / PATCH), size: { width, height } };
    }
    if (bytes[0] !== 0xff || start + length >= source.length) return { tokens: 0 };
  }
}
