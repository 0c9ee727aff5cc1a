import type { Entry } from '../../core/count/entry';
import { MAX_PROBLEMS } from '../../core/count/problem-list';
import type { Summary } from '../../core/count/report';
import { Document, problemOfModel } from '../../core/document/document';
import { List } from '../../core/document/list';
import { promptEntriesOf } from '../../core/document/prompt-entries';
import { StreamedLog } from '../../core/document/streamed-log';
import { summaryOfText } from '../../core/document/text-counter';
import type { Failure } from '../../core/errors';
import type { LineOf } from '../../core/location';
import type { Problem } from '../../core/problem';
import { Session } from '../../core/sessions/session';
import { SessionLogs } from '../../core/sources/logs/session-logs';
import { type FileType, fileTypeOf, mayHoldPrompts } from '../../core/sources/file-type';
import { mayBeJson, SourceFile } from '../../core/sources/source-file';
import { streamedContentsOf } from '../../core/sources/table';
import type { Position } from '../../core/text/source-text';
import type { ResultProblem, ResultSession } from '../../core/views/result-types';
import { sessionResultOf } from '../../core/views/session-result';
import { failureOfFile, type TextReader } from '../../node/files/read-text';
import { type Ensure, withModels } from '../../node/models/ensure';
import type { Context } from '../context';
import type { ModelOptions } from '../settings/configuration';
import { Lines } from './lines';
import { readHead, type Stretch, stretchesOf } from './stretches';
import type { TotalledLogs } from './totalled-logs';

/** A longer text is counted in slices, which bounds the tokenizer's memory. */
const SHORT_TEXT = 1 << 18;

const PLAIN_TYPES: FileType[] = ['text', 'other', 'python', 'javascript', 'typescript', 'tsx', 'toml'];

export interface Input extends ModelOptions {
  /** A path, or `-` for standard input. */
  file: string;
  /** In place of the file's. */
  text?: string;
  /** In place of what the file's name says. */
  type?: FileType;
  /** Shared by files that are totalled together, so that no call counts twice. */
  among?: TotalledLogs;
  /** It is counted with the model that its budgets are judged with. */
  isJudged?: boolean;
  /** Takes the prompts in a source file as its entries. Looking for them takes far longer than its count. */
  withPrompts?: boolean;
}

export interface FileOutcome {
  summary?: Summary;
  /** Why it has no count. */
  error?: ResultProblem & Failure;
  problems: ResultProblem[];
  /** Absent for a short plain text, and for lists and logs, whose entries are counted and then forgotten. */
  document?: Document;
  session?: ResultSession;
  /** The other files that the count depends on. */
  included?: string[];
}

type Visit = (entry: Entry, lineOf: LineOf) => void;

/** Counts a file, and shows each of its entries to `visit`. Models that it needs are downloaded on the way. */
export async function readEntries(context: Context, input: Input, visit: Visit): Promise<FileOutcome> {
  let reader: TextReader | undefined;
  try {
    if (input.text === undefined) reader = context.host.files.open(input.file);
    return await countText(context, input, reader, visit);
  } catch (error) {
    const { code, message } = problemOfModel(error) ?? failureOfFile(error);
    return { error: { severity: 'error', code, message }, problems: [] };
  } finally {
    reader?.close();
  }
}

async function countText(
  context: Context,
  input: Input,
  reader: TextReader | undefined,
  visit: Visit,
): Promise<FileOutcome> {
  const { file, type = fileTypeOf(file) } = input;
  const { configuration, host } = context;
  const deciding = input.isJudged ? configuration.judging(file) : configuration;
  const chooser = context.chooser(deciding.preferencesFor(file, input));
  const { text, contents } = reader
    ? readHead(reader, type)
    : { text: input.text!, contents: streamedContentsOf(input.text!, type) };

  if (contents?.kind === 'list')
    return countStretches(new List(file, contents.framing, chooser), stretchesOf(text, reader), host.download, visit);
  if (contents?.kind === 'log') {
    const company = input.among?.companyOf(file) ?? { relatives: reader && host.files.logs().relativesOf(file) };
    const log = new StreamedLog(new Session(new SessionLogs(file, contents.log, company), chooser));
    const outcome = await countStretches(log, stretchesOf(text, reader), host.download, visit);
    return { ...outcome, included: company.relatives?.paths };
  }
  // Most files of a folder are these, and making a document of each would add an eighth to its time.
  const isPlain = PLAIN_TYPES.includes(type) && !mayBeJson(type, text) && !(input.withPrompts && mayHoldPrompts(type));
  if (isPlain && text.length <= SHORT_TEXT && !reader?.flaw) {
    const choice = await withModels(host.download, () => chooser.choose());
    return { summary: summaryOfText(choice.tokenizer.count(text), choice), problems: [] };
  }

  const include = reader && host.files.include({ path: file, root: configuration.folderOf(file)?.root });
  const document = new Document(new SourceFile(file, text, type, include, configuration.environmentOf(file)), chooser);
  const { summary, error, problems } = await withModels(host.download, () => document.count());
  if (reader?.flaw && !summary?.leftOut) throw reader.flaw;
  const prompts = input.withPrompts ? await withModels(host.download, () => promptEntriesOf(document)) : undefined;
  for (const entry of [...document.entries(), ...(prompts?.entries ?? [])]) visit(entry, document.lineOf);
  return {
    summary,
    error: error && { ...placed(error, document.text), code: error.code },
    problems: [...problems, ...(prompts?.problems ?? [])]
      .slice(0, MAX_PROBLEMS)
      .map((problem) => placed(problem, document.text)),
    document,
    included: document.file.included,
  };
}

async function countStretches(
  counter: List | StreamedLog,
  stretches: Iterable<Stretch>,
  download: Ensure,
  visit: Visit,
): Promise<FileOutcome> {
  let lines = new Lines();
  const logs = counter instanceof StreamedLog ? counter.session.logs : undefined;
  const lineInLogs: LineOf = (location) => logs?.lineOf(location) ?? lines.lineOf(location);
  const problems: ResultProblem[] = [];
  const placeNew = (all: Problem[]): void =>
    all.slice(problems.length).forEach((problem) => problems.push(placed(problem, lines)));
  for (const { text, isLast } of stretches) {
    const start = lines.end;
    lines.append(text);
    for (const step of counter.read(text, start, isLast))
      for (const entry of await withModels(download, step)) visit(entry, logs ? lineInLogs : lines.lineOf);
    // A list may have any number of lines, and only a log refers back to earlier ones.
    if (counter instanceof List) {
      placeNew(counter.outcome().problems);
      lines = lines.fromHere();
    }
  }

  const { summary, error, problems: all } = counter.outcome();
  placeNew(all);
  const first = problems.find(({ severity }) => severity === 'error');
  // The message of one in another file names its place.
  const place = first?.file === undefined ? first : undefined;
  return {
    summary,
    error: error && { ...place, severity: 'error', code: error.code, message: error.message },
    problems,
    session:
      summary && counter instanceof StreamedLog ? sessionResultOf(counter.session.view(), lineInLogs) : undefined,
  };
}

function placed(problem: Problem, text: { positionAt(offset: number): Position }): ResultProblem {
  const { severity, message, elsewhere } = problem;
  const { line, character } = elsewhere ?? text.positionAt(problem.start);
  return { severity, message, ...(elsewhere && { file: elsewhere.file }), line: line + 1, column: character + 1 };
}
