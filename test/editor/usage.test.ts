import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith, writeFiles } from '../support/scratch';
import { openEditor } from './support/fixture';
import { clean, textIfShown } from './support/workbench';

const MARKUP = '<img src=x> $(zap) **gate**';
const SONNET = { contextWindow: 1_000_000, inputPrice: 10 };

/** A prompt and its reply, as Claude Code logs them. */
function turn(id, cwd, prompt, tokens, { day = 1, model = 'claude-sonnet-4-6', ...fields } = {}) {
  const common = { cwd, sessionId: id[0], timestamp: `2026-10-0${day}T12:00:00Z`, ...fields };
  const reply = { role: 'assistant', id, model, content: 'Yes.', usage: { input_tokens: tokens } };
  return [
    { ...common, type: 'user', uuid: `${id}-asked`, parentUuid: null, message: { role: 'user', content: prompt } },
    { ...common, type: 'assistant', uuid: id, parentUuid: `${id}-asked`, message: reply },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

async function openWithHome(files = {}) {
  const home = folderWith();
  const editor = await openEditor({
    files,
    settings: { 'promptscale.modelDetails': { 'claude-sonnet-4-6': SONNET } },
    env: { CLAUDE_CONFIG_DIR: home, CODEX_HOME: home, COPILOT_HOME: home, GEMINI_CLI_HOME: home },
  });
  return { editor, logs: join(home, 'projects', 'shop') };
}

/** The page of one of several webviews. */
async function pageWith({ page }, selector) {
  let found;
  await expect
    .poll(async () => {
      for (const frame of page.frames()) if (await frame.locator(selector).count()) found = frame;
      return found !== undefined;
    })
    .toBe(true);
  return Object.assign(found, { text: async () => clean(await found.locator('body').innerText()) });
}

it('totals the sessions, names a broken log, and leads to a timeline and back', async () => {
  const { editor, logs } = await openWithHome({ 'a.txt': '' });
  const here = editor.workspace;
  const renamed = `${'{"type":"progress"}\n'.repeat(150)}{"type":"custom-title","customTitle":"The fence"}\n`;
  writeFiles(logs, {
    'a.jsonl': `${turn('a1', here, MARKUP, 100_000)}{"cut\n${turn('a2', here, 'More', 50_000, { day: 3 })}`,
    'b.jsonl': turn('b1', here, 'Paint it', 10_000, { day: 2 }) + renamed,
    'c.jsonl': turn('c1', '/elsewhere', 'Dig', 40_000, { model: 'home-made' }),
    'idle.jsonl': turn('i1', here, 'Never answered', 0).replace(/\n.*/, ''),
  });

  await editor.start('promptscale.showUsage');
  let usage = await pageWith(editor, '.agent-usage');
  await expect.poll(usage.text).toContain('Cost $1.60 Input 160,000');
  expect(await usage.text()).toContain(`${MARKUP} $1.50 Claude Code`);
  expect(await usage.text()).toMatch(/2 turns · peak 100,000.*a\.jsonl:3 This record cannot be read/);
  await usage.getByRole('slider').press('Home');
  expect(await usage.getByRole('slider').getAttribute('aria-valuetext')).toMatch(/2026: \$1\.00\. claude-sonnet-4-6/);

  await usage.getByRole('button', { name: 'All projects' }).click();
  await expect.poll(usage.text).toMatch(/Cost at least \$1\.60 Input 200,000.*No price is known for home-made/);
  await editor.open('a.txt');
  await editor.reload();
  await editor.start('promptscale.showUsage');
  usage = await pageWith(editor, '.agent-usage');
  await expect.poll(usage.text).toContain('Input 200,000');

  await usage.getByRole('button', { name: MARKUP }).press('ArrowDown');
  await editor.press('Enter');
  const timeline = await pageWith(editor, '.session');
  expect(await timeline.text()).toContain('b.jsonl');
  await timeline.getByRole('button', { name: 'Back to Agent Usage' }).click();
  await editor.page.locator('.editor-group-container.active .tab.active', { hasText: 'Agent Usage' }).click();

  await editor.start('promptscale.openSession');
  const listed = [/gate[^]*\$1\.50/, /The fence[^]*\$0\.10/, /Another log/, /An example/];
  await expect.poll(() => editor.picks.allInnerTexts()).toEqual(listed.map((text) => expect.stringMatching(text)));
  await editor.press('Escape');
});

it('follows the running agent once the user, and not the workspace, turns that on', async () => {
  const { editor, logs } = await openWithHome();
  const here = editor.workspace;
  const item = editor.page.locator('[id="promptscale.promptscale.agent"]');
  const status = () => textIfShown(item);
  writeFiles(logs, { 'a.jsonl': turn('a1', here, 'Mend the gate', 10_000) });
  editor.setSettings({ 'promptscale.followAgent': true });

  await editor.start('promptscale.showUsage');
  const usage = await pageWith(editor, '.agent-usage');
  await expect.poll(usage.text).toContain('Mend the gate');
  expect([await status(), await usage.getByRole('checkbox').isChecked()]).toEqual(['', false]);
  await usage.getByRole('checkbox').click();
  await expect.poll(status).toBe('Claude Code: 10k of 1M · $0.10');

  // A subagent adds to the cost, and not to the context.
  appendFileSync(join(logs, 'a.jsonl'), turn('a2', here, 'And the fence', 82_000));
  writeFiles(logs, {
    'a/subagents/agent-x.jsonl': turn('a3', here, 'Find nails', 1000, { isSidechain: true, agentId: 'x', day: 2 }),
    'c.jsonl': turn('c1', '/elsewhere', 'Dig', 40_000),
  });
  await expect.poll(status).toBe('Claude Code: 82k of 1M · $0.93');

  writeFiles(logs, { 'b.jsonl': turn('b1', here, 'Paint it', 5000) });
  await expect.poll(status).toBe('Claude Code: 5k of 1M · $0.05');
  await item.click();
  expect(await (await pageWith(editor, '.session')).text()).toContain('b.jsonl');

  // The logs are made nearly five minutes old, so that it is the time passing that hides the item.
  const then = new Date(Date.now() - 297_000);
  for (const name of ['a.jsonl', 'a/subagents/agent-x.jsonl', 'b.jsonl']) utimesSync(join(logs, name), then, then);
  await expect.poll(status).toBe('');
});
