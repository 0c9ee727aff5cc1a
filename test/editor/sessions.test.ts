import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tool, user } from '../support/samples';
import { folderWith } from '../support/scratch';
import { openEditor } from './support/fixture';

const KEY = 'sk-never-shown';
const HOSTILE = '<img src=x onerror=alert(1)>';
const said = (role, content) => ({ role, content });
const long = 'line of the log '.repeat(400);

/** A proxy's record of a call, with the provider's figures. */
const record = (messages, tokens, cached, tools = [tool('find')]) =>
  `${JSON.stringify({
    request: { headers: { authorization: `Bearer ${KEY}` }, body: { model: 'gpt-4o', messages, tools } },
    response: {
      body: {
        usage: { prompt_tokens: tokens, prompt_tokens_details: { cached_tokens: cached }, completion_tokens: 5 },
      },
    },
  })}\n`;
const first = [user(`Why does it fail? ${HOSTILE}`)];
const second = [...first, said('assistant', 'Show me the log.'), user(long)];
const third = [...second, said('assistant', 'Once more.'), user('Done.')];
const TRACE = record(first, 1100, 0) + record(second, 2700, 1024) + record(third, 2730, 0, [tool('look')]);

it('shows a trace as a timeline that the keyboard drives, and follows the log as it grows', async () => {
  const editor = await openEditor({ files: { 'trace.jsonl': TRACE } });
  const { panel } = editor;
  await editor.openWithPanel('trace.jsonl');
  await expect.poll(editor.status).toMatch(/^Turn 1: 1,100 of 6,530 tokens/);
  await expect.poll(editor.panelText).toMatch(/Peak 2,730 Total input 6,530 Cached 16% Cost \$/);
  expect(await panel.locator('.events').innerText()).toMatch(/Turn 2[^]*\+1,600[^]*Turn 3[^]*tools/);

  await panel.getByRole('slider').focus();
  await editor.press('ArrowRight');
  await expect.poll(editor.status).toMatch(/^Turn 2: 2,700 of/);
  await expect.poll(editor.panelText).toMatch(/Added.*line of the log/);
  await editor.press('End');
  await expect.poll(() => panel.getByRole('slider').getAttribute('aria-valuenow')).toBe('3');

  await panel.getByRole('button', { name: 'Compare with turn 2' }).click();
  await expect.poll(editor.panelText).toContain('First difference at tools[0]');
  await panel.getByRole('button', { name: 'Open in the diff editor' }).click();
  const diff = editor.page.locator('.monaco-diff-editor');
  await expect.poll(() => diff.innerText()).toMatch(/find[^]*look/);
  expect((await diff.innerText()) + (await editor.panelText())).not.toContain(KEY);
  expect(await editor.panelText()).toContain(HOSTILE);
  expect(await panel.locator('img').count()).toBe(0);

  const next = record([...third, said('assistant', 'Good.'), user('Bye.')], 2750, 2688, [tool('look')]);
  await editor.tab('trace.jsonl').click();
  appendFileSync(join(editor.workspace, 'trace.jsonl'), next + next.slice(0, 90));
  await expect.poll(editor.panelText).toMatch(/4 turns.*Total input 9,280/);
  expect(await editor.problems()).toEqual([]);
});

it('compares two files, and follows an edit to one', async () => {
  const body = (text) => JSON.stringify({ messages: [said('system', 'Be brief.'), user(text)] }, null, 1);
  const editor = await openEditor({ files: { 'a.json': body('Hello'), 'b.json': body('Hello there') } });
  await editor.open('a.json');
  await editor.open('b.json');
  await expect.poll(editor.status).toContain('tokens');
  await editor.command('Promptscale: Compare Requests');
  await editor.pick('a.json');
  await expect
    .poll(editor.panelText)
    .toMatch(/a\.json \d+ b\.json \d+ Shared from the start.*First difference at messages\[1\]/);

  writeFileSync(join(editor.workspace, 'b.json'), body('Hello'));
  await expect.poll(editor.panelText).toContain('The model is sent the same prompt.');
});

it("lists this workspace's logs, and stays on a turn while a part from an earlier line is selected", async () => {
  const home = folderWith();
  const editor = await openEditor({ files: { 'a.txt': '' }, env: { CLAUDE_CONFIG_DIR: home, CODEX_HOME: home } });
  const line = (index, message) => ({
    type: message.role,
    uuid: `u${index}`,
    parentUuid: index === 0 ? null : `u${index - 1}`,
    sessionId: 's',
    cwd: editor.workspace,
    message,
  });
  const reply = (id, tokens) => ({
    ...said('assistant', [{ type: 'text', text: 'Yes.' }]),
    id,
    model: 'claude-sonnet-4-6',
    usage: { input_tokens: tokens },
  });
  const lines = [user('Mend the gate'), reply('m1', 900), user('And the fence'), reply('m2', 950)].map(
    (message, index) => JSON.stringify(line(index, message)),
  );
  const folder = join(home, 'projects', editor.workspace.replace(/[^a-zA-Z0-9]/g, '-'));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 's.jsonl'), `${lines.join('\n')}\n`);

  await editor.command('Promptscale: Open Agent Session');
  await editor.pick('Mend the gate');
  await editor.panel.getByRole('slider').press('End');
  await expect.poll(editor.status).toContain('Turn 2: 950 of 1,850 tokens');
  await editor.row(/^user.*Mend the gate/).click();
  await expect.poll(editor.status).not.toContain('Turn 2:');
  expect(await editor.panel.getByRole('slider').getAttribute('aria-valuenow')).toBe('2');
});
