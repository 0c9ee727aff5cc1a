import type { Range } from '../../text/chunked-text';

/** A line of a file, without its end. */
export interface FileLine {
  text: string;
  start: number;
}

/** A section of a `.http` file, cut up as REST Client does. */
export interface HttpCall extends Range {
  title: string | undefined;
  /** The request line and the headers or, for a `curl` command, all of it. */
  head: FileLine[];
  body: FileLine[];
  isCurl: boolean;
}

const SEPARATOR = /^###+(.*)/;
const COMMENT = /^\s*(?:#|\/\/)/;
const NAME = /^\s*(?:#+|\/\/+)\s*@name[\s=]+(\S+)/;
const BEFORE_REQUEST = /^\s*(?:@[^\s=]+\s*=|$)/;
/** A saved response, or another client's handler or redirection of the output. */
const AFTER_BODY = /^(?:>|<>|\?\?|\s*HTTP\/\d)/;
const BODY_START = /^\s*(?:\{(?!\{)|\[)/;

export function callsIn(text: string): HttpCall[] {
  const sections: FileLine[][] = [[]];
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    // Between a carriage return and its line feed, the pattern finds an empty line.
    if (text[index - 1] === '\r' && text[index] === '\n') continue;
    if (SEPARATOR.test(line)) sections.push([]);
    sections.at(-1)!.push({ text: line, start: index });
  }
  return sections.flatMap((lines) => callOf(lines) ?? []);
}

function callOf(section: FileLine[]): HttpCall | undefined {
  const uncommented = section.filter(({ text }) => !COMMENT.test(text));
  const first = uncommented.findIndex(({ text }) => !BEFORE_REQUEST.test(text));
  if (first < 0 || AFTER_BODY.test(uncommented[first]!.text)) return undefined;
  const lines = upTo(uncommented.slice(first), ({ text }) => AFTER_BODY.test(text));

  const isCurl = /^\s*curl\s/i.test(lines[0]!.text);
  const head = isCurl ? lines : upTo(lines, ({ text }) => text.trim() === '' || BODY_START.test(text));
  const name = section.map(({ text }) => NAME.exec(text)?.[1]).find(Boolean);
  const last = section.at(-1)!;
  return {
    start: section[0]!.start,
    end: last.start + last.text.length,
    title: SEPARATOR.exec(section[0]!.text)?.[1]!.trim() || name,
    head,
    body: lines.slice(head.length),
    isCurl,
  };
}

function upTo<T>(items: T[], isEnd: (item: T) => boolean): T[] {
  const end = items.findIndex(isEnd);
  return end < 0 ? items : items.slice(0, end);
}
