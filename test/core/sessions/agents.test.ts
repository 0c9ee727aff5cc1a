import { describe, expect, it } from 'vitest';
import { expensesOf } from '../../../src/core/views/expenses';
import { at, chatMessage, event, rollout, transcriptOf, usageRecord } from '../../support/agent-logs';
import { allRows } from '../../support/counting';
import { claudeUsage, sessionOf, textsOf, toolUse, Transcript } from '../../support/logs';

const rowsOf = ({ document }, number) => allRows(document.session.counted(number).tree);
const labelsOf = (session, number) => rowsOf(session, number).map(({ label }) => label);
const rowNamed = (session, number, name) => rowsOf(session, number).find(({ label }) => label === name);
const tokensOf = ({ turns }) => turns.map(({ tokens }) => tokens);

describe('Claude Code', () => {
  const tool = { name: 'Read', description: 'Reads', input_schema: { type: 'object' } };
  const attach = (log, attachment, text = undefined) =>
    log.add({ type: 'attachment', cwd: '/shop', attachment, rendered: text && [{ content: text }] });

  it('takes the system prompt and tools from the request that a reply names, and gives each attachment rows', () => {
    const log = new Transcript();
    log.user('Go');
    const files = [{ path: '/shop/CLAUDE.md' }, { path: '/home/me/CLAUDE.md' }];
    const sent =
      'Obey.\nContents of /shop/CLAUDE.md (project):\nA "b"\nContents of it:\nContents of /home/me/CLAUDE.md:\nC';
    attach(log, { type: 'instructions', files }, sent);
    attach(log, { type: 'skill_listing', names: ['ship'] }, 'Skills:\n- ship: Ships.\n- note: Not one.');
    attach(log, { type: 'mcp_instructions_delta', addedNames: ['db'] }, '# MCP\n## db\nQuery it.');
    const parentUuid = attach(log, { type: 'unsent', content: 'Never sent' });
    log.lines.push({
      type: 'api-request-shape',
      sessionId: 's',
      shapeHash: 'h',
      shape: { system: 'Be brief', tools: [tool] },
    });
    log.lines.push({ type: 'api-request', sessionId: 's', id: 'r', shapeHash: 'h' });
    log.reply('m1', 'Yes', claudeUsage(5000), { parentUuid, requestRef: 'r' });
    const session = sessionOf(log.lines);

    expect(textsOf(session, 1).join('')).toBe(
      `Be briefGo${sent}Skills:\n- ship: Ships.\n- note: Not one.# MCP\n## db\nQuery it.`,
    );
    expect(labelsOf(session, 1)).toEqual(
      expect.arrayContaining([
        'Read',
        '/home/me/CLAUDE.md',
        'skill ship',
        'MCP server db',
        'Difference from the reported count',
      ]),
    );
    expect(labelsOf(session, 1)).not.toContain('skill note');
    const { location } = rowNamed(session, 1, 'CLAUDE.md');
    expect(location.copyOf).toBe('/shop/CLAUDE.md');
    expect(session.document.text.slice(location.start, location.end)).toBe(
      String.raw`Contents of /shop/CLAUDE.md (project):\nA \"b\"\nContents of it:\n`,
    );
    expect(session.ranking.parts.map(({ label }) => label)).toContain('CLAUDE.md');
  });

  it('reads the snapshots and the bare attachments of earlier versions', () => {
    const log = new Transcript();
    log.user('Go');
    attach(log, { type: 'file', filename: '/shop/a.txt', content: { type: 'text', file: { content: 'Apples' } } });
    attach(log, { type: 'hook_success', hookEvent: 'PostToolUse', content: 'Only shown' });
    attach(log, { type: 'prompt_snapshot', systemPrompt: ['One', 'Two'] });
    log.reply('m1', 'Yes', claudeUsage(5000));
    attach(log, { type: 'prompt_snapshot', systemPrompt: ['One', 'Two'], tools: [{ name: 'Read', schema: tool }] });
    log.user('On');
    log.reply('m2', 'Yes', claudeUsage(5000));
    const session = sessionOf(log.lines);
    expect(textsOf(session, 1)).toEqual(['One\n\nTwo', 'Go', expect.stringContaining('Apples')]);
    expect(labelsOf(session, 1)).toEqual(expect.arrayContaining(['a.txt', 'Tools (not logged)']));
    expect(labelsOf(session, 2)).toContain('Read');
  });

  it('keeps the history where a parent is missing, or comes a line late', () => {
    const log = new Transcript();
    log.user('Go');
    log.reply('m1', 'One', claudeUsage(10));
    const before = log.user('Orphan', { parentUuid: 'never-written' });
    const early = log.user('Child', { parentUuid: 'late' });
    log.user('Parent', { parentUuid: before, uuid: 'late' });
    log.reply('m2', 'Two', claudeUsage(20), { parentUuid: early });
    expect(textsOf(sessionOf(log.lines), 2)).toEqual(['Go', 'One', 'Orphan', 'Parent', 'Child']);
  });

  it('ends on two lines that name each other as parent', () => {
    const log = new Transcript();
    log.user('One', { parentUuid: 'line-1' });
    log.user('Two');
    log.reply('m1', 'Yes', claudeUsage(10));
    expect(textsOf(sessionOf(log.lines), 1)).toEqual(['One', 'Two']);
  });

  it('carries on what a compaction preserved, and says that its call is missing', () => {
    const log = new Transcript();
    log.user('Go');
    const kept = log.reply('m1', 'Kept', claudeUsage(10));
    const preservedSegment = { headUuid: kept, tailUuid: kept, anchorUuid: 'line-3' };
    log.add({ type: 'system', subtype: 'compact_boundary', parentUuid: null, compactMetadata: { preservedSegment } });
    log.user('Summary', { isCompactSummary: true });
    log.user('On');
    log.reply('m2', 'Yes', claudeUsage(10));
    const session = sessionOf(log.lines);
    expect(textsOf(session, 2)).toEqual(['Summary', 'Kept', 'On']);
    expect(session.summary.notes[0]).toMatch(/does not log the call that makes a compaction/);
  });

  it('blames a jump on no part where most of the growth is not logged', () => {
    const log = new Transcript();
    for (const [index, text, tokens] of [
      [1, 'Go', 100],
      [2, 'On', 9000],
      [3, 'word '.repeat(8000), 18_000],
    ] as const) {
      log.user(text);
      log.reply(`m${index}`, 'Yes', claudeUsage(tokens));
    }
    const jumps = expensesOf(sessionOf(log.lines)).filter(({ kind }) => kind === 'jump');
    expect(jumps.sort((a, b) => a.turn - b.turn)).toMatchObject([
      { turn: 2, tokens: 8900, text: 'Most of this growth is not logged.' },
      { turn: 3, text: expect.stringContaining('user message: word word') },
    ]);
  });

  it('follows the threads of stream-json, which has no chain', () => {
    const log = new Transcript();
    log.reply('m1', toolUse('t', 'Agent', { prompt: 'Look', description: 'A look' }), claudeUsage(10));
    log.reply('s1', 'Seen', claudeUsage(20), { parent_tool_use_id: 't' });
    log.result('t', 'Report');
    log.reply('m2', 'Done', claudeUsage(30));
    log.add({ type: 'result', usage: claudeUsage(40) });
    const session = sessionOf(
      log.lines.map((line) => ({ ...line, parentUuid: undefined, sessionId: undefined, session_id: 's' })),
    );
    expect(tokensOf(session)).toEqual([10, 20, 30]);
    expect(session.threads[1].label).toBe('Subagent 1: A look');
    expect(textsOf(session, 3)).toEqual(['Agent', 'Report']);
  });

  it.each([
    ['a mark', { forkedFrom: { sessionId: 'parent' } }],
    ['its time', { timestamp: at(-60) }],
  ])("takes a reply that is known by %s for another session's as context only", (_, copied) => {
    const lines = transcriptOf('Go', [
      ['m1', 100, 1, copied],
      ['m2', 200],
    ]);
    const session = sessionOf(lines);
    expect(tokensOf(session)).toEqual([200]);
    expect(textsOf(session, 1)).toContain('Reply m1');
    const { summary, document } = sessionOf(lines.slice(0, 3));
    expect([summary.kind, summary.tokens, document.treeAt(0)]).toEqual(['session', 0, undefined]);
  });
});

describe('Codex', () => {
  it('counts the instructions once where they are an item, and names the blocks of a message', () => {
    const kinds = (kind) => ({ internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] } });
    const skills = '<skills_instructions>\n- `r0` = `/shop/skills`\n- ship: Ships. (file: r0/ship/SKILL.md)';
    const session = sessionOf([
      ...rollout.start('a'),
      rollout.said('developer', 'Be brief', kinds('model.base_instructions')),
      rollout.said('developer', skills),
      rollout.said('user', '# AGENTS.md instructions for /shop/api\n\nRules'),
      rollout.line('response_item', {
        type: 'agent_message',
        author: '/root/a',
        content: [{ type: 'input_text', text: 'Hi' }],
      }),
      ...rollout.turn('a', 'Go', 500, 1),
    ]);
    expect(tokensOf(session)).toEqual([500]);
    expect(textsOf(session, 1).filter((text) => /^(?:Be brief|Hi)$/.test(text))).toEqual(['Be brief', 'Hi']);
    expect(rowNamed(session, 1, 'skill ship').location.copyOf).toBe('/shop/skills/ship/SKILL.md');
    expect(rowNamed(session, 1, 'api/AGENTS.md').location.copyOf).toBe('/shop/api/AGENTS.md');
  });

  it('leaves out what a fork has replayed, in either form', () => {
    const replayed = [
      rollout.said('assistant', 'A'),
      rollout.count(100, 100, 0),
      ...rollout.turn('parent', 'Old', 200, 0),
    ];
    const own = [rollout.said('assistant', 'B'), rollout.count(300, 600, 30)];
    expect(tokensOf(sessionOf([...rollout.start('a', { forked_from_id: 'parent' }), ...replayed, ...own]))).toEqual([
      300,
    ]);
  });

  it("knows a fork by its parent's first line, where it does not name its parent", () => {
    const replayed = [...rollout.start('parent'), rollout.said('assistant', 'A'), rollout.count(100, 100, 0)];
    const own = [rollout.said('assistant', 'B'), rollout.count(300, 400, 30)];
    expect(tokensOf(sessionOf([rollout.start('a')[0], ...replayed, ...own]))).toEqual([300]);
  });

  it("does not take the parent's first line for that of a fork that has lost its own", () => {
    const lines = [
      rollout.start('parent')[0],
      ...rollout.start('grandparent'),
      ...rollout.turn('grandparent', 'Z', 1000, 0),
      ...rollout.turn('parent', 'A', 100, 0),
      ...rollout.turn('a', 'B', 300, 30),
    ];
    expect(tokensOf(sessionOf(lines.map((line, index) => ({ ...line, ordinal: index + 1 }))))).toEqual([300]);
  });

  it('says so where the rollout that a fork goes on from is gone', () => {
    const session = sessionOf([
      ...rollout.start('a', { history_base: { thread_id: 'b' } }),
      ...rollout.turn('a', 'Go', 500, 1),
    ]);
    expect(labelsOf(session, 1).at(-1)).toBe('Tools and the messages before the fork (not logged)');
  });
});

describe('Gemini CLI', () => {
  const header = { sessionId: 's', projectHash: 'h' };
  const result = [{ functionResponse: { id: 'c', name: 'read', response: { output: 'Text' } } }];
  const start = [
    chatMessage('1', 'Go'),
    chatMessage('2', 'Looking', 100),
    chatMessage('2', 'Looking', 100, { toolCalls: [{ id: 'c', name: 'read', args: {}, result }] }),
  ];
  const sent = ['Go', 'Looking', 'read', '{"output": "Text"}'];

  it.each([
    ['with its call', []],
    ['twice', [chatMessage('3', result)]],
  ])('sends once a result that is logged %s', (_, more) => {
    const session = sessionOf([header, ...start, ...more, chatMessage('4', 'Done', 200)]);
    expect(session.turns).toMatchObject([{ tokens: 100, output: 5 }, { tokens: 200 }]);
    expect(textsOf(session, 2)).toEqual(sent);
  });

  it('reads a chat that is one value', () => {
    const messages = [start[0], start[2], chatMessage('4', 'Done', 200)];
    expect(textsOf(sessionOf(JSON.stringify({ ...header, messages }, null, 2)), 2)).toEqual(sent);
  });

  it.each([
    [{ $rewindTo: '2' }, ['Go'], false],
    [{ $patch: { updates: [{ id: '1', content: 'Stop' }], removeIds: ['2'] } }, ['Stop'], false],
    [{ $patch: { orderIds: ['2', '1'] } }, [...sent.slice(1), 'Go'], false],
    [{ $set: { messages: [chatMessage('9', '<state_snapshot>'), start[1]] } }, ['<state_snapshot>', 'Looking'], true],
  ])('applies %j to later turns alone', (amendment, texts, followsCompaction) => {
    const session = sessionOf([header, ...start, amendment, chatMessage('4', 'Done', 200)]);
    expect(session.turns).toMatchObject([{ tokens: 100 }, { tokens: 200, followsCompaction }]);
    expect([textsOf(session, 1), textsOf(session, 2)]).toEqual([['Go'], texts]);
  });
});

describe('Copilot CLI', () => {
  const start = [
    event('session.start', { sessionId: 's', selectedModel: 'gpt-5' }),
    event('user.message', { content: 'Go', transformedContent: 'Now: Go' }),
    event('system.message', { content: 'Be brief' }),
  ];
  const reply = event('assistant.message', {
    content: 'On it',
    toolRequests: [{ toolCallId: 'c', name: 'task', arguments: {} }],
  });
  const done = event('tool.execution_complete', { toolCallId: 'c', result: { content: 'Report' } });

  it("keeps a subagent's events apart, counts a repeated record once, and goes on from a compaction", () => {
    const own = { agentId: 'a' };
    const session = sessionOf([
      ...[...start, usageRecord('s', 1, 100), usageRecord('s', 1, 100), reply],
      event('subagent.started', { toolCallId: 'c', agentDescription: 'A look' }, own),
      ...[
        event('user.message', { content: 'Look' }, own),
        usageRecord('other', 1, 50, own),
        done,
        usageRecord('s', 2, 200),
      ],
      event('session.compaction_complete', { summaryContent: 'Summary', compactionTokensUsed: { inputTokens: 210 } }),
      usageRecord('s', 3, 70),
    ]);
    expect(tokensOf(session)).toEqual([100, 50, 200, 210, 70]);
    expect(session.threads[1].label).toBe('Subagent 1: A look');
    expect([2, 3, 5].map((number) => textsOf(session, number))).toEqual([
      ['Look'],
      ['Be brief', 'Now: Go', 'On it', 'task', 'Report'],
      ['Be brief', 'Summary'],
    ]);
  });

  it('counts the turns of a version that logged no usage itself, and marks them', () => {
    const { turns } = sessionOf([...start, reply, done, event('assistant.message', { content: 'Done' })]);
    expect(turns).toMatchObject([1, 2].map(() => ({ model: 'gpt-5', basis: 'partial' })));
  });
});
