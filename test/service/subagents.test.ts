import { appendFileSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { at, chatMessage, rollout, transcriptOf, zstdOf } from '../support/agent-logs';
import { exchange, homesIn, linesOf } from '../support/logs';
import { promptscale } from '../support/process';
import { user } from '../support/samples';
import { folderWith, writeFiles } from '../support/scratch';
import { openService } from '../support/service';

const service = openService();
const main = linesOf(
  transcriptOf('Go', [
    ['m1', 100, 1],
    ['m2', 200, 9],
  ]),
);
const subagent = (id, tokens, seconds) =>
  linesOf(transcriptOf('Look', [[id, tokens, seconds]], { isSidechain: true, agentId: id }));
const geminiChat = (sessionId, kind, tokens) =>
  linesOf([{ sessionId, projectHash: 'h', kind }, chatMessage('1', 'Look'), chatMessage(sessionId, 'Yes', tokens)]);
const SUBAGENT = 's/subagents/agent-a.jsonl';

async function turnsOf(file) {
  const { session } = await service.count({ file });
  return session.turns.map(({ file, line, thread, tokens }) => [basename(file), line, thread, tokens]);
}

it("puts the turns of Claude Code's subagents among the session's by time, each at its own file and line", async () => {
  const folder = folderWith({
    's.jsonl': main,
    [SUBAGENT]: `\n\n${subagent('a', 30, 5)}`,
    's/subagents/agent-a.meta.json': '{"description":"A look"}',
    's/subagents/workflows/w/agent-b.jsonl': subagent('b', 40, 20),
    'other/subagents/agent-c.jsonl': subagent('c', 50, 5),
  });
  expect(await turnsOf(join(folder, 's.jsonl'))).toEqual([
    ['s.jsonl', 2, 'Main', 100],
    ['agent-a.jsonl', 4, 'Subagent 1: A look', 30],
    ['s.jsonl', 4, 'Main', 200],
    ['agent-b.jsonl', 2, 'Subagent 2', 40],
  ]);
  const { verdict } = await service.count({ file: join(folder, 's.jsonl'), budgets: [{ per: 'request', max: 20 }] });
  expect(verdict.findings[1]).toMatchObject({ line: 1, message: expect.stringContaining('agent-a.jsonl:4') });
});

it('finds subagents that lie beside their session, and takes a reply from there before its echo', async () => {
  const [first, second, ...rest] = transcriptOf('Go', [
    ['m1', 100, 1],
    ['m2', 200, 9],
  ]);
  const echo = { ...transcriptOf('Look', [['a', 30, 1]])[1], uuid: 'inner' };
  const progress = {
    type: 'progress',
    uuid: 'p',
    timestamp: echo.timestamp,
    data: { type: 'agent_progress', agentId: 'a', message: echo },
  };
  const folder = folderWith({
    'session.jsonl': linesOf([first, second, progress, ...rest]),
    'agent-a.jsonl': subagent('a', 30, 1),
    'agent-b.jsonl': subagent('b', 40, 1).replaceAll('"session"', '"other"'),
  });
  expect((await turnsOf(join(folder, 'session.jsonl'))).map(([file]) => file)).toEqual([
    'session.jsonl',
    'agent-a.jsonl',
    'session.jsonl',
  ]);
});

it("finds Codex's subagents on any day, archived and compressed, and the start of a fork in its parent", async () => {
  const [day, name] = ['sessions/2026/10/01', 'rollout-2026-10-01T12-00-00'];
  const folder = folderWith({
    [`${day}/${name}-a.jsonl`]: linesOf([
      ...rollout.start('a'),
      ...rollout.turn('a', 'One', 100, 1),
      ...rollout.turn('a', 'Two', 200, 2),
    ]),
    'sessions/2026/10/02/rollout-2026-10-02T00-00-00-b.jsonl': linesOf([
      ...rollout.start('b', { parent_thread_id: 'a', agent_path: '/root/look' }),
      ...rollout.turn('b', 'Three', 30, 3),
    ]),
    [`archived_sessions/${name}-c.jsonl.zst`]: zstdOf(
      linesOf([...rollout.start('c', { parent_thread_id: 'b' }), ...rollout.turn('c', 'Four', 40, 4)]),
    ),
    [`${day}/${name}-d.jsonl`]: linesOf([
      ...rollout.start('d', { forked_from_id: 'a', history_base: { thread_id: 'a', end_ordinal_exclusive: 6 } }),
      ...rollout.turn('d', 'Five', 500, 5),
    ]),
  });
  const turns = await turnsOf(join(folder, day, `${name}-a.jsonl`));
  expect(turns.map((turn) => turn.slice(2))).toEqual([
    ['Main', 100],
    ['Main', 200],
    ['Subagent 1: look', 30],
    ['Subagent 2', 40],
  ]);
  expect(await turnsOf(join(folder, `archived_sessions/${name}-c.jsonl.zst`))).toHaveLength(1);
  const { text } = (await service.show({ file: join(folder, day, `${name}-d.jsonl`) }, 'prompt')) as { text: string };
  expect(text.match(/One|Two|Five/g)).toEqual(['One', 'Five']);
});

it("finds Gemini CLI's subagents, and follows no id out of their folder", async () => {
  const folder = folderWith({
    'chats/session-1.jsonl': geminiChat('s', 'main', 100),
    'chats/s/t.jsonl': geminiChat('t', 'subagent', 30),
    'chats/session-2.jsonl': geminiChat('../outside', 'main', 200),
    'outside/u.jsonl': geminiChat('u', 'subagent', 40),
  });
  expect((await turnsOf(join(folder, 'chats/session-1.jsonl')))[1]).toEqual(['t.jsonl', 3, 'Subagent 1: Look', 30]);
  expect((await service.count({ file: join(folder, 'chats/session-2.jsonl') })).included).toEqual([]);
});

it.skipIf(process.platform === 'win32')('follows no link to a subagent', async () => {
  const outside = folderWith({
    'subagents/agent-a.jsonl': subagent('a', 30, 5),
    'secret.json': '{"description":"Secret"}',
  });
  const folder = folderWith({ 's.jsonl': main, 't.jsonl': main, 't/subagents/agent-b.jsonl': subagent('b', 40, 5) });
  symlinkSync(outside, join(folder, 's'));
  symlinkSync(join(outside, 'subagents/agent-a.jsonl'), join(folder, 't/subagents/agent-a.jsonl'));
  symlinkSync(join(outside, 'secret.json'), join(folder, 't/subagents/agent-b.meta.json'));
  expect(await turnsOf(join(folder, 's.jsonl'))).toHaveLength(2);
  expect((await turnsOf(join(folder, 't.jsonl'))).map(([, , thread]) => thread)).toEqual([
    'Main',
    'Subagent 1',
    'Main',
  ]);
});

it("names a subagent's broken line, and counts the rest", async () => {
  const folder = folderWith({ 's.jsonl': main, [SUBAGENT]: `${subagent('a', 30, 5)}{"cut\n` });
  const [file, own] = [join(folder, 's.jsonl'), join(folder, SUBAGENT)];
  const { summary, problems, verdict } = await service.count({ file, budgets: [{ per: 'file', max: 1000 }] });
  expect(summary).toMatchObject({ tokens: 330, basis: 'partial' });
  expect(problems).toMatchObject([{ file: own, line: 4, column: 2 }]);
  expect(verdict.findings).toMatchObject([{ line: 1, message: expect.stringContaining(`It is at ${own}:4.`) }]);
  expect((await promptscale(['count', file])).stderr).toContain(`${own}:4:2: Left out of the total: `);
});

describe.each([
  ['Claude Code', 's.jsonl', main, SUBAGENT, subagent('a', 30, 5)],
  ['Gemini CLI', 'chats/a.jsonl', geminiChat('s', 'main', 300), 'chats/s/t.jsonl', geminiChat('t', 'subagent', 30)],
])("a subagent's log of %s", (_, name, session, ownName, own) => {
  async function countWith(content) {
    const folder = folderWith({ [name]: session, [ownName]: content });
    const file = join(folder, name);
    const [counted, usage] = [await service.count({ file }), await service.usage({ paths: [file] })];
    return { counted, usage, file: join(folder, ownName) };
  }

  it.each(['{"cut\n', '\0'.repeat(4096), `{"cut${'\0'.repeat(4096)}`])(
    'is named if none of it can be read (%#)',
    async (content) => {
      const { counted, usage, file } = await countWith(content);
      expect(counted.summary.caveats[0].message).toBe(`A subagent's log cannot be read at ${basename(file)}:1.`);
      expect(counted).toMatchObject({ summary: { tokens: 300, basis: 'partial' }, problems: [{ file }] });
      expect(usage.problems).toMatchObject([{ file, severity: 'error' }]);
    },
  );

  it('counts without its first line', async () => {
    const { counted, usage, file } = await countWith(own.replace(/.*/, '{"cut'));
    expect(counted).toMatchObject({ summary: { tokens: 330, basis: 'partial' }, problems: [{ file, line: 1 }] });
    expect(usage).toMatchObject({ tokens: 330, sessions: [{ calls: counted.summary.requests }] });
  });

  it('is named if it ends in zeros', async () => {
    const { counted, usage, file } = await countWith(own + ' '.repeat(8000) + '\0'.repeat(4096));
    expect(counted).toMatchObject({ summary: { tokens: 330, basis: 'partial' }, problems: [{ file }] });
    expect(usage.problems).toMatchObject([{ file, severity: 'error' }]);
  });

  it('is no mistake before its first line is written', async () => {
    const { counted, usage } = await countWith(own.slice(0, 20));
    expect([counted.summary.basis, counted.problems, usage.problems]).toEqual(['reported', [], []]);
  });

  it('counts in UTF-16 too', async () => {
    const { counted, usage } = await countWith(Buffer.from(`\ufeff${own}`, 'utf16le'));
    expect([counted.summary.tokens, usage.tokens]).toEqual([330, 330]);
  });
});

describe("a log whose start is lost, where only that would say that it is a subagent's", () => {
  const [PARENT, CHILD] = ['01a2d70b-adde', '01a2d70b-b308'];
  const nameOf = (id, second) => `sessions/2026/10/01/rollout-2026-10-01T12-00-0${second}-${id}.jsonl`;
  const spawn = rollout.line('event_msg', { agent_thread_id: CHILD });
  const parent = linesOf([...rollout.start(PARENT), spawn, ...rollout.turn(PARENT, 'One', 300, 1)]);
  const child = linesOf([...rollout.start(CHILD, { parent_thread_id: PARENT }), ...rollout.turn(CHILD, 'Two', 30, 2)]);
  const result = linesOf([{ type: 'progress', toolUseResult: { agentId: 'a1b2c3d' } }]);
  const ZEROS = '\0'.repeat(4096);

  it.each([
    ['a rollout of zeros', nameOf(PARENT, 0), parent, nameOf(CHILD, 1), ZEROS],
    ['a rollout of zeros but for its start', nameOf(PARENT, 0), parent, nameOf(CHILD, 1), child.slice(0, 20) + ZEROS],
    ['a rollout without its first line', nameOf(PARENT, 0), parent, nameOf(CHILD, 1), child.replace(/.*\n/, '')],
    ['a transcript beside its session', 's.jsonl', main + result, 'agent-a1b2c3d.jsonl', ZEROS],
  ])('marks the session that names it: %s', async (_, name, session, lostName, lost) => {
    const folder = folderWith({ [name]: session, [lostName]: lost });
    const [file, problems] = [join(folder, name), [{ file: join(folder, lostName), severity: 'error' }]];
    expect(await service.count({ file })).toMatchObject({ summary: { tokens: 300, basis: 'partial' }, problems });
    expect(await service.usage({ paths: [file] })).toMatchObject({ tokens: 300, problems });
    expect((await service.reportedSession(file)).totals.basis).toBe('partial');
  });

  it.each([
    ['does not name it', nameOf(PARENT, 0), parent, nameOf('01a2d70b-ffff', 1), ZEROS],
    ['is its subagent', nameOf(CHILD, 1), child, nameOf(PARENT, 0), ZEROS],
    ['has only just started it', nameOf(PARENT, 0), parent, nameOf(CHILD, 1), child.slice(0, 20)],
    ['only has a word of its name', 's.jsonl', main, 'agent-session.jsonl', '{"messages":[]}\n'],
  ])('leaves alone a session that %s', async (_, name, session, lostName, lost) => {
    const file = join(folderWith({ [name]: session, [lostName]: lost }), name);
    expect(await service.count({ file })).toMatchObject({ summary: { basis: 'reported' }, problems: [] });
  });

  it('counts in an open session once it is repaired', () => {
    const folder = folderWith({ [nameOf(PARENT, 0)]: parent, [nameOf(CHILD, 1)]: child.replace(/.*\n/, '') });
    const file = join(folder, nameOf(PARENT, 0));
    service.open(file, parent, { type: 'jsonl', path: file });
    const summary = () => (service.edit(file, []), service.ask(file, 'status').summary);
    expect(summary()).toMatchObject({ tokens: 300, basis: 'partial' });
    writeFiles(folder, { [nameOf(CHILD, 1)]: child });
    expect(summary()).toMatchObject({ tokens: 330, basis: 'reported' });
  });
});

it('keeps an open session current as subagents appear, grow and go', () => {
  const folder = folderWith({ 's.jsonl': main });
  const [file, own] = [join(folder, 's.jsonl'), join(folder, SUBAGENT)];
  service.open(file, readFileSync(file, 'utf8'), { type: 'jsonl', path: file });
  const status = () => (service.edit(file, []), service.ask(file, 'status'));
  expect(status()).toMatchObject({
    summary: { tokens: 300 },
    included: expect.arrayContaining([join(folder, 's/subagents')]),
  });
  const text = subagent('a', 30, 5);
  writeFiles(folder, { [SUBAGENT]: text.slice(0, -200) });
  expect(status()).toMatchObject({
    summary: { tokens: 300, basis: 'reported' },
    included: expect.arrayContaining([own]),
  });
  appendFileSync(own, text.slice(-200));
  expect(status().summary.tokens).toBe(330);
  writeFiles(folder, { [SUBAGENT]: subagent('other', 40, 5) });
  expect(status().summary.tokens).toBe(340);
  rmSync(own);
  expect(status().summary.tokens).toBe(300);
});

it('counts every call of a folder once', async () => {
  const top = folderWith({
    's.jsonl': main,
    [SUBAGENT]: subagent('a', 30, 5),
    's/subagents/agent-a.meta.json': '{"description":"A look"}',
    't.jsonl': linesOf(
      transcriptOf('Go', [
        ['m1', 100],
        ['m3', 400],
      ]),
    ),
    'twin.jsonl': main.replaceAll('gpt-5', 'gpt-5-2025-08-07'),
    'idle.jsonl': linesOf(transcriptOf('Never answered', [])),
    'gone/subagents/agent-b.jsonl': subagent('b', 40, 5),
  });
  const { tree, spent, models } = await service.countFolder({ top, listings: service.list([top]) });
  const usage = await service.usage({ paths: [top] });
  expect([tree.tokens, tree.basis, usage.tokens]).toEqual([770, 'reported', 770]);
  expect(spent.cost).toBeCloseTo(usage.cost, 9);
  expect(models).toEqual(['GPT-5']);
});

it("names a half-written last line, be it a session's, a subagent's or a trace's", async () => {
  const trace = linesOf([
    exchange({ model: 'gpt-5', messages: [user('Hi')] }, { body: { usage: { input_tokens: 9 } } }),
  ]);
  const folder = folderWith({
    's.jsonl': `${main}{"cut`,
    [SUBAGENT]: `${subagent('a', 30, 5)}{"cut`,
    'trace.jsonl': trace + trace.slice(0, 40),
  });
  const file = join(folder, 's.jsonl');
  const warning = (line) => ({ severity: 'warning', line, message: expect.stringContaining('half written') });
  expect(await service.count({ file })).toMatchObject({
    summary: { tokens: 330, basis: 'reported' },
    problems: [warning(6), { ...warning(4), file: join(folder, SUBAGENT) }],
  });
  expect((await service.usage({ paths: [join(folder, 'trace.jsonl')] })).problems).toMatchObject([warning(2)]);

  service.open(file, readFileSync(file, 'utf8'), { type: 'jsonl', path: file });
  expect(service.ask(file, 'status').summary.notes).toContainEqual(expect.stringMatching(/^The last line is half/));
  expect(service.ask(file, 'status').summary.notes).toContainEqual(
    expect.stringContaining('agent-a.jsonl:4: The last'),
  );
});

it('counts a call of a folder in the same log as usage does, whatever the order of their names', async () => {
  const resumed = transcriptOf('Go', [
    ['m1', 100, 1],
    ['m2', 200, 9],
    ['m3', 400, 20],
  ]);
  delete resumed[1].message.usage;
  const top = folderWith({
    'a-resumed.jsonl': linesOf(resumed),
    'b-orphan.jsonl': linesOf(
      transcriptOf('Go', [
        ['gone', 1000, 1, { forkedFrom: {} }],
        ['m4', 50, 30],
      ]),
    ),
    's.jsonl': main,
  });
  const { tree } = await service.countFolder({ top, listings: service.list([top]) });
  const { rows } = await service.usage({ paths: [top], by: 'session' });
  expect(tree).toMatchObject({ basis: 'reported', children: [1050, 400, 300].map((tokens) => ({ tokens })) });
  expect(rows).toMatchObject(tree.children.map(({ path, tokens }) => ({ key: path, tokens })));
});

/** The tokens of a folder by `count`, and by `usage`. */
async function totalsOf(top) {
  const { tree } = await service.countFolder({ top, listings: service.list([top]) });
  return [tree.tokens, (await service.usage({ paths: [top] })).tokens];
}

const asked = (text, tokens, id = undefined) =>
  exchange({ model: 'gpt-5', messages: [user(text)] }, { body: { id, usage: { input_tokens: tokens } } });

it.each([
  ['no id', undefined],
  ['a short id', 'chatcmpl-1'],
])('counts a trace and its copy once where replies have %s, and a request that is sent again twice', async (_, id) => {
  const trace = [asked('One', 10, id), asked('One', 10, id), asked('Two', 200, id)];
  const top = folderWith({
    'trace.jsonl': linesOf(trace),
    'copy.json': JSON.stringify(trace, null, 2),
    'start.jsonl': linesOf(trace.slice(0, 1)),
    'other.jsonl': linesOf([asked('Six', 10, id)]),
  });
  expect(await totalsOf(top)).toEqual([230, 230]);
});

it("counts a call once by its provider's id, in a trace and in the agent's own log", async () => {
  const [first, second] = ['msg_01AAAAAAAAAAAAAAAAAAAAAA', 'msg_01BBBBBBBBBBBBBBBBBBBBBB'];
  const top = folderWith({
    'session.jsonl': linesOf(transcriptOf('Go', [[first, 100]])),
    'trace.jsonl': linesOf([asked('Go', 100, first), asked('On', 20, second), asked('On', 20, second)]),
    'mock.jsonl': linesOf([1, 2].map((tokens) => asked('Hi', tokens, 'the-same-id-in-every-reply'))),
  });
  expect(await totalsOf(top)).toEqual([123, 123]);
});

it('counts calls that a local server or a mock gave one id, and their copies once', async () => {
  const mocked = (tokens, seconds) => ({
    ...asked('Hi', tokens, 'the-same-id-in-every-reply'),
    timestamp: at(seconds),
  });
  const later = linesOf(transcriptOf('Go', [['m1', 4000, 30]]));
  const top = folderWith({
    's.jsonl': main,
    [SUBAGENT]: subagent('m2', 50_000, 20),
    'later.jsonl': later,
    'later copy.jsonl': later,
    'mock-1.jsonl': linesOf([mocked(1, 1)]),
    'mock-2.jsonl': linesOf([mocked(20, 2)]),
  });
  expect(await totalsOf(top)).toEqual([54_321, 54_321]);
});

describe('calls with one id in several logs', () => {
  const ID = 'the-same-id-in-every-reply';
  const traced = (text, tokens, seconds) => ({ ...asked(text, tokens, ID), timestamp: at(seconds) });
  const logged = (tokens, seconds) => transcriptOf('Go', [[ID, tokens, seconds]]);
  const run = (start) => [traced('A', 100, start), traced('A', 100, start + 1)];

  it.each([
    ['two recorders of one call', 100, [[traced('A', 100, 1)], [traced('A', 100, 3)]]],
    ['other requests', 114, [[traced('A', 100, 30)], [traced('B', 7, 20)], [traced('C', 7, 10)]]],
    ['other inputs at one time', 21, [[traced('A', 1, 1)], [traced('A', 20, 1)]]],
    ['a run, its copy and a later run', 400, [run(1), run(1), run(3600)]],
    ['two sessions and their trace', 107, [logged(100, 10), logged(7, 20), [traced('A', 100, 9), traced('B', 7, 19)]]],
  ])('gives one total in either order for %s', async (_, total, logs) => {
    for (const ordered of [logs, logs.toReversed()]) {
      const top = folderWith(Object.fromEntries(ordered.map((log, index) => [`${index}.jsonl`, linesOf(log)])));
      expect(await totalsOf(top)).toEqual([total, total]);
    }
  });
});

it('lets a copy stand in for its lost original only with its usage, and says so', async () => {
  const forkedFrom = {};
  const fork = transcriptOf('Go', [
    ['m1', 0, 1, { forkedFrom }],
    ['m2', 200, 2, { forkedFrom }],
    ['m3', 40, 3],
  ]);
  const top = folderWith({ 'fork.jsonl': linesOf(fork) });
  expect(await totalsOf(top)).toEqual([240, 240]);
  expect((await service.usage({ paths: [top] })).notes).toContainEqual(expect.stringContaining('not in its timeline'));
});

it('keeps a subagent with its session where that has two logs', async () => {
  const parent = linesOf([...rollout.start('a'), ...rollout.turn('a', 'One', 100, 1)]);
  const top = folderWith({
    'archived_sessions/rollout-a.jsonl': parent,
    'sessions/rollout-a.jsonl': parent,
    'sessions/rollout-b.jsonl': linesOf([
      ...rollout.start('b', { parent_thread_id: 'a' }),
      ...rollout.turn('b', 'Two', 20, 2),
    ]),
  });
  expect((await service.usage({ paths: [top], by: 'session' })).rows).toMatchObject([{ tokens: 120 }]);
});

it('leaves to another project the calls that a fork has copied from there with no mark', async () => {
  const shared = ['m1', 100, 1];
  const top = folderWith({
    'elsewhere/s.jsonl': linesOf(transcriptOf('Go', [shared], { cwd: '/elsewhere' })),
    'shop/fork.jsonl': linesOf(transcriptOf('Go', [shared, ['m2', 20, 5]])),
  });
  expect((await service.usage({ paths: [top], folders: ['/shop'] })).tokens).toBe(20);
});

it("counts in a day's folder only the subagents that lie in it, each once", async () => {
  const logOf = (id, tokens, parent = undefined) =>
    linesOf([...rollout.start(id, { parent_thread_id: parent }), ...rollout.turn(id, id, tokens, 1)]);
  const home = folderWith({
    'sessions/2026/10/01/rollout-2026-10-01T23-00-00-a.jsonl': logOf('a', 100),
    'sessions/2026/10/02/rollout-2026-10-02T01-00-00-c.jsonl': logOf('c', 20, 'a'),
    'sessions/2026/10/02/rollout-2026-10-02T01-00-00-b.jsonl': logOf('b', 3, 'c'),
  });
  expect(await totalsOf(join(home, 'sessions/2026/10/01'))).toEqual([100, 100]);
  expect(await totalsOf(join(home, 'sessions/2026/10/02'))).toEqual([23, 23]);
  expect(await totalsOf(home)).toEqual([123, 123]);
});

/** The tokens of a log alone by `count`, by `usage` and in the editor. */
async function totalsAlone(file) {
  service.open(file, readFileSync(file, 'utf8'), { type: 'jsonl', path: file });
  const counts = [(await service.count({ file })).summary, await service.usage({ paths: [file] })];
  return [...counts, service.ask(file, 'status').summary].map(({ tokens }) => tokens);
}

it('leaves out of a resumed log what it has copied with no mark from one beside it', async () => {
  const resumed = transcriptOf('Go', [
    ['m1', 100, 1],
    ['m2', 200, 9],
    ['m3', 400, 20],
  ]);
  const top = folderWith({ 'resumed.jsonl': linesOf(resumed), 's.jsonl': main, 'twin.jsonl': main });
  expect(await totalsAlone(join(top, 'resumed.jsonl'))).toEqual([400, 400, 400]);
  expect(await totalsAlone(join(top, 's.jsonl'))).toEqual([300, 300, 300]);
  const { summary } = await service.count({ file: join(top, 'resumed.jsonl') });
  expect(summary.notes).toContainEqual(expect.stringContaining("repeats 2 of another session's calls"));
});

it('tells a fork from a session that outlasts it by the ages of their files', async ({ skip }) => {
  const top = folderWith({ 's.jsonl': '' });
  await setTimeout(30);
  writeFiles(top, { 'fork.jsonl': '' });
  const [original, fork] = ['s.jsonl', 'fork.jsonl'].map((name) => join(top, name));
  const [createdAt, forkedAt] = [original, fork].map((file) => statSync(file).birthtimeMs);
  skip(forkedAt - createdAt < 10, 'The file system does not keep the ages of files.');
  const start = createdAt - 1995;
  const shifted = (text) =>
    text.replace(/2026-10-01T[^"]+/g, (time) => new Date(start + Date.parse(time) - Date.parse(at(0))).toJSON());
  const forked = transcriptOf('Go', [
    ['m1', 100, 1],
    ['m3', 40, 5],
  ]);
  appendFileSync(original, shifted(main));
  appendFileSync(fork, shifted(linesOf(forked)));
  expect([await totalsAlone(original), await totalsAlone(fork)]).toEqual([
    [300, 300, 300],
    [40, 40, 40],
  ]);
  expect((await service.usage({ paths: [top], by: 'session' })).rows).toMatchObject([
    { key: original, tokens: 300 },
    { tokens: 40 },
  ]);
});

describe('a session that outlasts its fork, in a copied folder', () => {
  const [shared, own, forked] = [
    ['m1', 100, 1],
    ['m2', 200, 9],
    ['m3', 40, 5],
  ];
  const queued = { type: 'queue-operation', sessionId: 'session', timestamp: at(-1) };
  const folderOf = (session, fork) => folderWith({ 's.jsonl': linesOf(session), 'fork.jsonl': linesOf(fork) });

  it.each([
    ['a line before its first message', [queued], {}],
    ['the session that a copied reply names', [], { requestSessionId: 'other' }],
  ])('is known by %s', async (_, start, onCopy) => {
    const fork = transcriptOf('Go', [[...shared, onCopy], forked]);
    const top = folderOf([...start, ...transcriptOf('Go', [shared, own])], fork);
    expect(await totalsAlone(join(top, 's.jsonl'))).toEqual([300, 300, 300]);
    expect(await totalsAlone(join(top, 'fork.jsonl'))).toEqual([40, 40, 40]);
    const { rows, notes } = await service.usage({ paths: [top], by: 'session' });
    expect(rows).toMatchObject([{ key: join(top, 's.jsonl'), tokens: 300 }, { tokens: 40 }]);
    expect(notes.join()).not.toContain('same calls');
  });

  it.each([
    ['starts sooner', [queued, ...transcriptOf('Go', [shared, own])]],
    ['ended before they went on', transcriptOf('Go', [shared])],
  ])('leaves no doubt between two forks if it %s', async (_, session) => {
    const top = folderWith({
      's.jsonl': linesOf(session),
      'f.jsonl': linesOf(transcriptOf('Go', [shared, forked])),
      'g.jsonl': linesOf(transcriptOf('Go', [shared, ['m4', 7, 6]])),
    });
    expect((await service.count({ file: join(top, 'f.jsonl') })).summary).toMatchObject({ tokens: 40, caveats: [] });
    expect((await service.usage({ paths: [top] })).notes.join()).not.toContain('same calls');
  });

  it('leaves the doubt between two forks that share more than it made', async () => {
    const top = folderWith({
      's.jsonl': linesOf(transcriptOf('Go', [shared])),
      'e.jsonl': linesOf(transcriptOf('Go', [shared, forked])),
      'f.jsonl': linesOf(transcriptOf('Go', [shared, own, ['m4', 7, 10]])),
      'g.jsonl': linesOf(transcriptOf('Go', [shared, own, ['m5', 8, 11]])),
    });
    expect((await service.count({ file: join(top, 'f.jsonl') })).summary.basis).toBe('partial');
    expect((await service.usage({ paths: [top] })).notes[0]).toMatch(/^f.jsonl and g.jsonl start with the same/);
  });

  it('has a partial cost while it runs, where nothing tells the two apart', async () => {
    const home = folderWith({ '.claude/projects/shop/s.jsonl': linesOf(transcriptOf('Go', [shared, own])) });
    const running = () => service.running({ folders: ['/shop'], since: 0, env: homesIn(home) });
    expect(await running()).toMatchObject({ calls: 2, isPartial: false });
    writeFiles(home, { '.claude/projects/shop/fork.jsonl': linesOf(transcriptOf('Go', [shared, forked])) });
    expect(await running()).toMatchObject({
      isPartial: true,
      notes: expect.arrayContaining([expect.stringMatching(/same calls/)]),
    });
  });

  it('is marked where nothing tells the two apart', async () => {
    const top = folderOf(transcriptOf('Go', [shared, own]), transcriptOf('Go', [shared, forked]));
    for (const file of [join(top, 's.jsonl'), join(top, 'fork.jsonl')]) {
      const { summary } = await service.count({ file });
      expect(summary).toMatchObject({ basis: 'partial', caveats: [{ message: expect.stringMatching(/same calls/) }] });
      expect((await service.reportedSession(file)).totals.basis).toBe('partial');
    }
    const doubt = expect.stringMatching(/^fork.jsonl and s.jsonl start with the same calls/);
    const notes = [];
    const onFile = (_, { summary }) => notes.push(summary.notes[0]);
    const { tree, doubts } = await service.countFolder({ top, listings: service.list([top]), onFile });
    expect(doubts).toEqual([doubt]);
    expect([tree.tokens, tree.basis, ...notes]).toEqual([340, 'reported', doubt, doubt]);
    expect((await service.usage({ paths: [top] })).notes).toEqual([doubt, expect.stringContaining('list prices')]);
  });
});

it('counts a call of Gemini CLI that only a checkpoint has, unless it is older than the log', async () => {
  const [old, lost] = [chatMessage('0', 'Old', 4000, { timestamp: at(-9) }), chatMessage('2', 'Lost', 100)];
  const checkpoint = { $set: { messages: [old, chatMessage('1', 'Go'), lost] } };
  const header = { sessionId: 's', projectHash: 'h', startTime: at(0) };
  const top = folderWith({ 'chat.jsonl': linesOf([header, checkpoint, checkpoint, chatMessage('3', 'Done', 20)]) });
  expect(await totalsAlone(join(top, 'chat.jsonl'))).toEqual([120, 120, 120]);
  expect(await totalsOf(top)).toEqual([4120, 4120]);
});
