import { renameSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, it } from 'vitest';
import { tokensOf } from '../support/counting';
import { user } from '../support/samples';
import { folderWith } from '../support/scratch';
import { tinyModel } from '../support/tiny-model';
import { openEditor, openHub } from './support/fixture';

const request = (more) => JSON.stringify({ ...more, messages: [user('Hello')] });
const INKLING = `${tokensOf(request())} tokens · Inkling`;

async function selectModel(editor, name) {
  await editor.start('promptscale.selectModel');
  await editor.pick(name);
}

it('follows the model that a request names, until another is picked for it', async () => {
  const hub = await openHub({ 'tencent/Hy3': tinyModel() });
  const editor = await openEditor({ files: { 'hy3.json': request({ model: 'hy3' }) }, env: hub.env });
  await editor.open('hy3.json');
  await editor.expectStatus('7 tokens · Hy3');
  await editor.item.click();
  await editor.picks.filter({ hasText: /Hy3.*7 tokens · 262,144 context/ }).waitFor();
  await editor.quickInput('Kimi');
  await editor.picks.filter({ hasText: /Kimi K3.*download/ }).waitFor();
  await editor.pick('Inkling');
  await editor.expectStatus(INKLING);
  await selectModel(editor, "Use this file's usual model");
  await editor.expectStatus('7 tokens · Hy3');
});

it('downloads a repository outside the catalogue only when the user adds it', async () => {
  const hub = await openHub({ 'acme/tiny': tinyModel('<{{ messages[0].content }}>>') });
  const editor = await openEditor({ files: { 'stranger.json': request({ model: 'acme/tiny' }) }, env: hub.env });
  await editor.open('stranger.json');
  await editor.expectStatus(`≈${INKLING}`);
  expect(hub.requests.filter(({ repository }) => repository === 'acme/tiny')).toEqual([]);

  await selectModel(editor, 'Add a Hugging Face repository');
  await editor.page.getByPlaceholder('org/name').waitFor();
  await editor.answer('acme/tini');
  await expect.poll(editor.notifications).toContain('acme/tini was not found on the hub');
  await selectModel(editor, 'Add a Hugging Face repository');
  await editor.page.getByPlaceholder('org/name').waitFor();
  await editor.answer('acme/tiny');
  await editor.expectStatus('8 tokens · tiny');

  await editor.start('promptscale.removeModels');
  await editor.pick('tiny');
  await editor.press('Enter');
  await editor.expectStatus('Not counted');
  await selectModel(editor, 'Inkling');
  await editor.expectStatus(INKLING);
});

it("recounts when a local folder's template changes, and shows what it refuses or drops", async () => {
  const editor = await openEditor({ files: { 'plain.json': request() } });
  const folder = join(folderWith({ ...tinyModel(), 'notes/read-me.txt': '' }, 'mine'), 'mine');
  await editor.open('plain.json');
  await selectModel(editor, 'Add a local folder');
  await editor.page.getByText('Add a Local Model').waitFor();
  // The dialog lists a folder some time after it has its path, and then writes that path again.
  await editor.picks.filter({ hasText: '..' }).waitFor();
  await editor.quickInput(folder + sep);
  await editor.picks.filter({ hasText: 'notes' }).waitFor();
  await editor.page.getByRole('button', { name: 'Add Model' }).click();
  await editor.expectStatus('7 tokens · mine');

  renameSync(folder, `${folder}-away`);
  await editor.expectStatus('Not counted');
  renameSync(`${folder}-away`, folder);
  await editor.expectStatus('7 tokens · mine');

  const writeTemplate = (template) => writeFileSync(join(folder, 'chat_template.jinja'), template);
  writeTemplate('{{ bos_token }}!');
  await editor.expectStatus('2 tokens · mine');
  await expect.poll(() => editor.problems()).toEqual([expect.stringContaining('leaves this user message out')]);
  writeTemplate('{{ raise_exception("No users") }}');
  await editor.expectStatus('Not counted');
  await expect.poll(() => editor.problems()).toEqual([expect.stringContaining('refuses this conversation: No users')]);
  await selectModel(editor, 'Inkling');
  await editor.expectStatus(INKLING);
});

it('counts again when a folder comes back that only the setting names', async () => {
  const folder = join(folderWith(tinyModel(), 'mine'), 'mine');
  const editor = await openEditor({ files: { 'plain.json': request() }, settings: { 'promptscale.model': folder } });
  await editor.open('plain.json');
  await editor.expectStatus('7 tokens · mine');
  renameSync(folder, `${folder}-away`);
  await editor.expectStatus('Not counted');
  await expect.poll(async () => (await editor.tooltip()).innerText()).toContain('is not a folder');
  renameSync(`${folder}-away`, folder);
  await editor.expectStatus('7 tokens · mine');
});

it('groups the models by maker, and takes a name that is not listed', async () => {
  const editor = await openEditor({ files: { 'plain.json': request() } });
  await editor.open('plain.json');
  await editor.expectStatus(INKLING);
  await editor.item.click();
  await editor.picks.filter({ hasText: /Inkling.*tokens/s }).waitFor();
  expect((await editor.picks.allInnerTexts()).join()).toMatch(/Thinking Machines.*Claude.*Anthropic.*GPT.*OpenAI/s);
  await editor.quickInput('sonnet 4.5');
  await expect.poll(() => editor.picks.first().innerText()).toContain('Claude Sonnet 4.5');
  await editor.answer('gpt-4-turbo-2024-04-09');
  await expect.poll(editor.status).toMatch(/^≈8 tokens · GPT-4 Turbo$/i);
});

it('holds a click in By model for that file alone, and has a way back', async () => {
  const files = { 'a.txt': 'one two', 'b.txt': 'one two three', 'c.txt': 'one', 'd.txt': 'one two three four' };
  const editor = await openEditor({ files, settings: { 'promptscale.model': 'gpt-4-turbo' } });
  await editor.openWithPanel('a.txt');
  await editor.panel.getByRole('button', { name: 'GPT-4 Turbo, 2 tokens' }).waitFor();
  expect(await editor.panelText()).toMatch(/Download to compare: .*Anthropic, .*Google/);
  await editor.panel.getByRole('button', { name: 'Inkling, 2 tokens' }).click();
  await editor.expectStatus('2 tokens · Inkling');
  await editor.focusGroup(0);
  await editor.open('b.txt');
  await editor.expectStatus('3 tokens · GPT-4 Turbo');
  await editor.open('a.txt');
  await editor.expectStatus('2 tokens · Inkling');
  await editor.inHost(async ({ vscode }) => {
    await vscode.languages.setTextDocumentLanguage(vscode.window.activeTextEditor.document, 'markdown');
  });
  await editor.open('d.txt');
  await editor.panel.getByRole('button', { name: 'Inkling, 4 tokens' }).click();
  await editor.expectStatus('4 tokens · Inkling');
  await editor.focusGroup(0);
  await editor.open('a.txt');
  await editor.reload();
  await editor.expectStatus('2 tokens · Inkling');
  await editor.panel.getByRole('button', { name: 'GPT-4 Turbo, 2 tokens' }).waitFor();
  await editor.panel.getByRole('button', { name: 'Use its usual model' }).click();
  await editor.expectStatus('2 tokens · GPT-4 Turbo');

  // After a reload, a tab that has not been looked at has no document to close.
  await editor.tab('d.txt').click({ button: 'middle' });
  await editor.tab('d.txt').waitFor({ state: 'detached' });
  await editor.focusGroup(0);
  await editor.open('d.txt');
  await editor.expectStatus('4 tokens · GPT-4 Turbo');

  await editor.open('a.txt');
  await editor.panel.getByRole('button', { name: 'Inkling, 2 tokens' }).click();
  await editor.expectStatus('2 tokens · Inkling');
  await editor.closeEditors();
  await editor.openWithPanel('a.txt');
  await editor.expectStatus('2 tokens · GPT-4 Turbo');

  // A document that an extension has opened outlasts its tab.
  await editor.inHost(async ({ vscode, uriOf }) => void (await vscode.workspace.openTextDocument(uriOf('c.txt'))));
  await editor.open('c.txt');
  await editor.panel.getByRole('button', { name: 'Inkling, 1 token' }).click();
  await editor.expectStatus('1 token · Inkling');
  await editor.focusGroup(0);
  await editor.type('x ');
  await editor.panel.getByRole('button', { name: 'GPT-4 Turbo, 2 tokens' }).waitFor();
  await editor.execute('workbench.action.revertAndCloseActiveEditor');
  await editor.open('c.txt');
  await editor.expectStatus('1 token · GPT-4 Turbo');

  await editor.panel.getByRole('button', { name: 'Inkling, 1 token' }).click();
  await editor.expectStatus('1 token · Inkling');
  await editor.inHost(async ({ vscode, uriOf }) => {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(uriOf('c.txt'), uriOf('z.txt'));
    await vscode.workspace.applyEdit(edit);
  });
  await expect.poll(editor.panelText).toMatch(/^z\.txt.*Use its usual model/);
  await editor.expectStatus('1 token · Inkling');
});

it("adds the repository that a request names, and changes it where a workspace's settings hold it", async () => {
  const hub = await openHub({ 'acme/tiny': tinyModel() });
  const files = { 'named.json': request({ model: 'openrouter/acme/tiny:free' }), 'plain.json': request() };
  const editor = await openEditor({ files, env: hub.env });
  await editor.open('named.json');
  await editor.expectStatus(`≈${INKLING}`);
  await (await editor.tooltip()).getByRole('link', { name: 'Add acme/tiny' }).click();
  await editor.page.getByPlaceholder('org/name').waitFor();
  await editor.press('Enter');
  await editor.expectStatus('7 tokens · tiny');

  editor.setSettings({
    'promptscale.model': 'acme/tiny',
    'promptscale.modelDetails': { 'acme/tiny': { contextWindow: 100 } },
  });
  await editor.open('plain.json');
  await editor.expectStatus('7 tokens · tiny');
  const pressButton = async (name) => {
    await editor.start('promptscale.selectModel');
    const row = editor.picks.filter({ hasText: /7 tokens.*acme\/tiny/s }).first();
    await row.hover();
    await row.getByRole('button', { name }).click();
  };
  await pressButton('Set context window and price');
  await editor.page.getByText('tiny: Context Window').waitFor();
  await editor.answer('700');
  await editor.page.getByText('tiny: Input Price').waitFor();
  await editor.answer('');
  await editor.page.getByText('tiny: Input Price').waitFor({ state: 'hidden' });
  await expect
    .poll(async () => {
      // A tooltip that has the focus keeps its text until it is closed.
      await editor.press('Escape');
      return (await (await editor.tooltip()).allInnerTexts()).join();
    })
    .toContain('700-token context window');

  await pressButton('Remove from this list');
  await editor.expectStatus(INKLING);
});
