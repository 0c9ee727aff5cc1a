import type { FileType } from './file-type';
import { http } from './http/source';
import { json } from './json';
import { jsonLines } from './json-lines';
import { jsonList } from './json-list';
import { logs } from './logs/find';
import type { Contents, Framing, Source } from './source';
import { mayBeJson, SourceFile } from './source-file';

/** The first that knows a file reads it. */
const SOURCES: Source[] = [http, logs, jsonLines, jsonList, json];

/** What a file holds; nothing if it is plain text. */
export function contentsOf(file: SourceFile): Contents | undefined {
  if (file.type === 'text' || file.type === 'markdown') return undefined;
  for (const source of SOURCES) {
    const contents = source(file);
    if (contents) return contents;
  }
  return undefined;
}

/** How a text is cut into entries, if it is of such a kind. */
export function framingOf(text: string, type: FileType): Framing | undefined {
  if (!mayBeJson(type, text)) return undefined;
  const file = new SourceFile(text, type);
  const contents = logs(file) ?? jsonLines(file) ?? jsonList(file);
  return contents?.kind === 'entries' ? contents.framing : undefined;
}
