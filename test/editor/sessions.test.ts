import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { transcriptOf } from '../support/agent-logs';
import { linesOf } from '../support/logs';
import { tool, user } from '../support/samples';
import { folderWith, writeFiles } from '../support/scratch';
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
/** Calls of 100 tokens each. */
const calls = (count) => Array.from({ length: count }, (_, index) => record([user(`Call ${index}`)], 100, 0)).join('');
const turnOf = ({ panel }) => panel.getByRole('slider').getAttribute('aria-valuenow');
const selectedIn = (editor, name) =>
  editor.inHost(({ vscode }, name) => {
    const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.path.endsWith(name));
    return shown?.document.getText(shown.selection);
  }, name);
const TRACE = record(first, 1100, 0) + record(second, 2700, 1024) + record(third, 2730, 0, [tool('look')]);

/** As a long session does. It notes how many counts are on their way at once, which is how far the panel lags. */
function slowThePanelDown({ product, sleep }) {
  const { webview } = product.context.subscriptions.find(({ page }) => page?.name === 'breakdown').page.panel;
  const post = webview.postMessage.bind(webview);
  let onTheWay = (product.mostOnTheWay = 0);
  webview.postMessage = async (state) => {
    if (state.subject.kind !== 'counted') return post(state);
    product.mostOnTheWay = Math.max(product.mostOnTheWay, ++onTheWay);
    await Promise.all([post(state), sleep(200)]);
    onTheWay--;
  };
}

it('shows a trace as a timeline that the keyboard drives, and follows the log as it grows', async () => {
  const editor = await openEditor({
    files: { 'trace.jsonl': TRACE },
    settings: { 'workbench.editor.enablePreview': true },
  });
  const { panel } = editor;
  await editor.openWithPanel('trace.jsonl');
  await expect.poll(editor.status).toMatch(/^Turn 1: 1,100 of 6,530 tokens/);
  await expect.poll(editor.panelText).toMatch(/Total input 6,530 Peak 2,730 Cached 16% Output 15 Cost \$/);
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
  appendFileSync(join(editor.workspace, 'trace.jsonl'), next + next.slice(0, 90));
  await expect.poll(editor.panelText).toMatch(/4 turns.*Total input 9,280/);
  expect(await editor.problems()).toEqual([]);

  // The log's text was covered while it grew.
  await panel.getByRole('slider').press('End');
  await editor.press('Mod+Enter');
  await expect.poll(() => selectedIn(editor, 'trace.jsonl')).toBe(next.trim());
  await editor.goTo(2);
  await expect.poll(() => turnOf(editor)).toBe('2');
});

it('keeps the status bar on the chosen turn when an earlier one was selected in the text', async () => {
  const call = (tokens) => record([user(`Call ${tokens}`)], tokens, 0);
  const editor = await openEditor({ files: { 'calls.jsonl': call(100) + call(200) } });
  await editor.openWithPanel('calls.jsonl');
  await editor.panel.getByRole('slider').press('End');
  await expect.poll(editor.status).toMatch(/^Turn 2: 200 of 300/);
  appendFileSync(join(editor.workspace, 'calls.jsonl'), call(400));
  await expect.poll(editor.status).toMatch(/^Turn 3: 400 of 700/);

  // A covered text keeps its selection.
  await editor.press('Home');
  await expect.poll(() => selectedIn(editor, 'calls.jsonl')).toBe(call(100).trim());
  await editor.execute('workbench.action.joinAllGroups');
  await editor.start('promptscale.showBreakdown');
  await editor.page.locator('.monaco-editor[data-uri$="calls.jsonl"]').waitFor({ state: 'hidden' });
  await editor.panel.getByRole('slider').press('ArrowRight');
  await expect.poll(editor.status).toMatch(/^Turn 2: 200 of 700/);

  // It counts only for as long as it is back in view.
  await editor.press('Mod+Enter');
  await expect.poll(() => selectedIn(editor, 'calls.jsonl')).toBe(call(200).trim());
  await editor.tab('Token Breakdown').click();
  await editor.panel.getByRole('slider').press('ArrowLeft');
  await expect.poll(editor.status).toMatch(/^Turn 1: 100 of 700/);
  await editor.tab('calls.jsonl').click();
  await expect.poll(editor.status).toMatch(/^200 of 700/);
  await editor.tab('Token Breakdown').click();
  await expect.poll(editor.status).toMatch(/^Turn 1: 100 of 700/);

  // A turn that is left while the panel is covered stays left.
  await editor.tab('calls.jsonl').click();
  await editor.goTo(3);
  await expect.poll(editor.status).toMatch(/^Turn 3: 400 of 700/);
  await editor.reload();
  await expect.poll(editor.status).toMatch(/^Turn 3: 400 of 700/);

  // A session that is shown anew is at its latest turn, whatever was selected.
  await editor.execute('workbench.action.closeOtherEditors');
  await editor.goTo(2);
  await editor.press('Shift+End');
  await expect.poll(() => selectedIn(editor, 'calls.jsonl')).toBe(call(200).trim());
  await editor.execute('promptscale.showSession', join(editor.workspace, 'calls.jsonl'));
  await expect.poll(editor.status).toMatch(/^Turn 3: 400 of 700/);
  // The editor hands a new page the focus a moment after it opens, which would close a list opened sooner.
  await editor.panel.locator('[role="slider"]:focus').waitFor();

  // The session is still shown when its text is closed.
  await editor.start('promptscale.selectModel');
  await editor.pick('Inkling');
  await expect.poll(editor.status).toMatch(/Inkling$/);
  await editor.tab('calls.jsonl').click({ button: 'middle' });
  await editor.tab('calls.jsonl').waitFor({ state: 'detached' });
  await editor.panel.getByRole('slider').press('Home');
  await expect.poll(editor.status).toMatch(/^Turn 1: .* Inkling$/);
});

it('compares two files, goes to the changed characters, and follows an edit, also after a reload', async () => {
  const body = (text) =>
    JSON.stringify({ messages: [said('system', 'Be brief.'), user(`"${long}${long}"\n${text}`)] }, null, 1);
  const editor = await openEditor({
    files: { 'v1/request.json': body('Hello'), 'v2/request.json': body('Hello there') },
  });
  const compared =
    /v1\/request\.json [\d,]+ v2\/request\.json [\d,]+ Shared from the start.*First difference at messages\[1\]/;
  await editor.open('v1/request.json');
  await editor.open('v2/request.json');
  await expect.poll(editor.status).toContain('tokens');
  await editor.start('promptscale.compareRequests');
  await editor.pick('v1/request.json');
  await expect.poll(editor.panelText).toMatch(compared);
  await editor.panel.getByRole('button', { name: 'messages[1]' }).click();
  await expect.poll(() => selectedIn(editor, 'v2/request.json')).toBe(' there');
  await editor.page.getByRole('button', { name: 'Toggle Word Wrap' }).click();
  await expect.poll(() => editor.shown()).toContain('there');

  await editor.panel.getByRole('button', { name: 'Open in the diff editor' }).click();
  await editor.page.locator('.monaco-diff-editor').waitFor();
  await editor.start('promptscale.showPrompt');
  await editor.tab('request.json.laid-out').waitFor();
  await editor.reload();
  await editor.page.locator('.monaco-diff-editor').getByText('there').first().waitFor();
  await editor.page.locator('.monaco-editor[data-uri^="promptscale-prompt"]').getByText('Be brief.').waitFor();
  await editor.tab('Token Breakdown').click();
  await expect.poll(editor.panelText).toMatch(compared);

  writeFileSync(join(editor.workspace, 'v2/request.json'), body('Hello'));
  await expect.poll(editor.panelText).toContain('The model is sent the same prompt.');
});

it('follows a log of over 50 MB outside the workspace, in one column, with no tab of its own', async () => {
  const editor = await openEditor({ files: { 'a.txt': 'Some text' } });
  const padding = `${JSON.stringify({ note: 'x'.repeat(2 ** 20) })}\n`.repeat(51);
  const log = join(folderWith({ 'big.jsonl': calls(30) + padding }), 'big.jsonl');
  await editor.open('a.txt');
  await editor.execute('promptscale.showSession', log);
  await expect.poll(editor.panelText).toMatch(/^big\.jsonl.*30 turns/);
  appendFileSync(log, calls(1));
  await expect.poll(editor.status).toMatch(/^Turn 31: 100 of 3,100 tokens/);

  await editor.execute('workbench.action.editorLayoutSingle');
  await editor.tab('a.txt').click();
  await expect.poll(editor.status).toMatch(/^2 tokens/);
  await editor.start('promptscale.showBreakdown');
  await expect.poll(editor.focusedInPanel).toContain('Back to big.jsonl');
  await editor.press('Enter');
  await expect.poll(editor.focusedInPanel).toBe('Turn');
  await Promise.all(Array.from({ length: 10 }, () => editor.press('ArrowLeft')));
  await expect.poll(editor.status).toMatch(/^Turn 21:/);
  await editor.press('Mod+Enter');
  await expect.poll(editor.panelText).toContain('VS Code cannot open big.jsonl');

  // The panel is out of sight during the reload.
  await editor.start('promptscale.selectModel');
  await editor.pick('Inkling');
  await expect.poll(editor.status).toMatch(/Inkling$/);
  await editor.start('promptscale.showPrompt');
  await editor.tab('big.jsonl.laid-out').waitFor();
  await editor.execute('workbench.action.joinAllGroups');
  await editor.tab('big.jsonl.laid-out').click();
  await editor.reload();
  await expect.poll(editor.status).toMatch(/^Turn 21: 100 of 3,100 tokens · Inkling$/);
  await expect.poll(() => editor.shown()).toContain('Call 20');
  await editor.start('promptscale.showBreakdown');
  await expect.poll(editor.focusedInPanel).toBe('Turn');
  expect(await editor.tab('Token Breakdown').count()).toBe(1);
  writeFileSync(log, calls(3));
  await expect.poll(editor.panelText).toMatch(/^big\.jsonl.* 3 turns/);
  await editor.closeEditors();
  await editor.execute('promptscale.showSession', log);
  await expect.poll(editor.status).toMatch(/ · GPT-4o$/);
  writeFileSync(log, `${linesOf(transcriptOf('Go', []))}{"cut\n`);
  await expect.poll(editor.panelText).toMatch(/is not counted Line 2: (?!.*Select a model)/);
  rmSync(log);
  await expect.poll(editor.panelText).toContain('big.jsonl is not counted Cannot read the file');
});

it('keeps the timeline in front of a log that it covers, and up with the log', async () => {
  const log = join(folderWith({ 'outside.jsonl': calls(12) }), 'outside.jsonl');
  const editor = await openEditor();
  await editor.inHost(({ vscode }, path) => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path)), log);
  await expect.poll(editor.status).toMatch(/^Turn 1:/);
  await editor.start('promptscale.showBreakdown');
  await editor.panel.getByRole('slider').waitFor();
  await editor.execute('workbench.action.editorLayoutSingle');
  await editor.tab('outside.jsonl').click();
  await editor.page.locator('.monaco-editor[data-uri$="outside.jsonl"]').waitFor();
  await editor.start('promptscale.showBreakdown');
  await expect.poll(editor.focusedInPanel).toBe('Turn');
  await editor.inHost(slowThePanelDown);
  await Promise.all(Array.from({ length: 10 }, () => editor.press('ArrowRight')));
  appendFileSync(log, calls(1));
  await expect.poll(editor.status).toMatch(/^Turn 11: 100 of 1,300 tokens/);
  await expect.poll(editor.panelText).toContain('13 turns');
  expect(await editor.inHost(({ product }) => product.mostOnTheWay)).toBe(1);

  await editor.press('End');
  await expect.poll(editor.status).toMatch(/^Turn 13:/);
  appendFileSync(log, record([user('The latest')], 7, 0));
  await expect.poll(() => turnOf(editor)).toBe('14');
  await editor.reload();
  await expect.poll(editor.status).toMatch(/^Turn 14:/);
  await editor.panel.getByRole('slider').press('ControlOrMeta+Enter');
  await expect.poll(() => selectedIn(editor, 'outside.jsonl')).toContain('The latest');
  await editor.page.locator('.statusbar').getByText('selected').waitFor();
  // Unsaved changes are counted in place of the file.
  await editor.press('Delete');
  await expect.poll(editor.status).toContain('of 1,300 tokens');
  await editor.execute('workbench.action.files.revert');
  await expect.poll(editor.status).toContain('of 1,307 tokens');
});

it("lists this workspace's logs, and stays on a turn while a part from an earlier line is selected", async () => {
  const home = folderWith();
  const editor = await openEditor({
    files: { 'a.txt': '' },
    env: { CLAUDE_CONFIG_DIR: home, CODEX_HOME: home, COPILOT_HOME: home, GEMINI_CLI_HOME: home },
  });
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

  await editor.start('promptscale.openSession');
  await editor.pick('Mend the gate');
  await expect.poll(editor.status).toContain('Turn 2: 950 of 1,850 tokens');
  expect(await editor.tab('s.jsonl').count()).toBe(0);

  // A subagent starts and goes on, while the session's own log stands still.
  const errand = [user('Find the nails'), reply('m3', 100), user('And a hammer'), reply('m4', 50)].map(
    (message, index) => `${JSON.stringify({ ...line(index, message), isSidechain: true, agentId: 'a' })}\n`,
  );
  writeFiles(folder, { 's/subagents/agent-a.jsonl': errand[0] + errand[1] });
  await expect.poll(editor.status).toContain('of 1,950 tokens');
  appendFileSync(join(folder, 's/subagents/agent-a.jsonl'), errand[2] + errand[3]);
  await expect.poll(editor.status).toContain('of 2,000 tokens');
  await editor.panel.getByRole('slider').press('Home');
  await editor.press('ArrowRight');
  await expect.poll(editor.status).toContain('Turn 2: 950 of');
  await editor.row(/^user.*Mend the gate/).click();
  await expect.poll(editor.status).toMatch(/^\d+ of 2,000 tokens/);
  expect(await turnOf(editor)).toBe('2');

  // The example is opened from the panel's group.
  await editor.page.locator('.editor-group-container.active .tab.active', { hasText: 'Token Breakdown' }).waitFor();
  await editor.start('promptscale.openSession');
  await editor.pick('An example session');
  await expect.poll(editor.panelText).toMatch(/Untitled-1.*turns/);
  await editor.page.locator('.monaco-editor[data-uri^="untitled"]').waitFor();
});
