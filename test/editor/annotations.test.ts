import { expect, it } from 'vitest';
import { open } from '../support/counting';
import { user } from '../support/samples';
import { openEditor } from './support/fixture';
import { line, lineOf, REQUEST } from './support/texts';

const files = {
  'request.json': REQUEST,
  'small.json': line('Hello'),
};

it('hovers give the tokens of a part and of a key, and the reason for the model', async () => {
  const editor = await openEditor({ files });
  await editor.open('request.json');
  const [system, , tools] = open(REQUEST).treeAt(0).children;
  expect(await (await editor.hoverAt(lineOf(REQUEST, 'concise'), 20)).innerText()).toContain(
    `text in system message of ${system.tokens} tokens`,
  );
  expect(await (await editor.hoverAt(lineOf(REQUEST, '"tools"'), 5)).innerText()).toContain(
    `${tools.tokens} tokens · `,
  );
  expect(await (await editor.hoverAt(2, 15)).innerText()).toMatch(/Counted with Inkling[^]*The request names it/);
});

it('inlay hints give each message its count, until they are turned off', async () => {
  const editor = await openEditor({ files });
  await editor.open('small.json');
  await expect.poll(() => editor.shown()).toMatch(/\[\{ ?4 tokens ?"role"/);
  await editor.setSettings({ 'promptscale.inlayHints': false });
  await expect.poll(() => editor.shown()).toBe(line('Hello'));
});

it("inlay hints follow a change of model while one of two editors waits for another extension's", async () => {
  const editor = await openEditor({ files });
  await editor.open('small.json');
  await expect.poll(() => editor.shown()).toMatch(/\[\{ ?4 tokens/);
  await editor.execute('workbench.action.splitEditorRight');
  await expect.poll(() => editor.shown(1)).toMatch(/\[\{ ?4 tokens/);
  await editor.inHost(({ vscode, product, until }) => {
    const answer = new Promise((resolve) => (product.answerHints = resolve));
    let asked = 0;
    const provideInlayHints = () => (asked++ === 0 ? answer : []);
    product.context.subscriptions.push(vscode.languages.registerInlayHintsProvider('json', { provideInlayHints }));
    return until(() => asked > 1);
  });
  editor.setSettings({ 'promptscale.model': 'gpt-4o' });
  await expect.poll(editor.status).toMatch(/GPT-4o$/);
  const shown = () => Promise.all([editor.shown(0), editor.shown(1)]);
  const changed = expect.stringMatching(/\[\{ ?5 tokens/);
  await expect.poll(shown).toContainEqual(changed);
  await editor.inHost(({ product }) => product.answerHints([]));
  await expect.poll(shown).toEqual([changed, changed]);
});

it('inlay hints that make lines wrap change without scrolling the text', async () => {
  const messages = Array.from({ length: 60 }, () => JSON.stringify(user('Hello')));
  const editor = await openEditor({
    files: { 'long.json': `{"messages": [\n${messages.join(',\n')}\n]}` },
    settings: { 'editor.wordWrap': 'wordWrapColumn', 'editor.wordWrapColumn': 40 },
  });
  const topLine = () => editor.inHost(({ vscode }) => vscode.window.activeTextEditor.visibleRanges[0].start.line);
  await editor.open('long.json');
  await expect.poll(() => editor.shown()).toContain('4 tokens');
  await editor.goTo(26);
  await expect.poll(topLine).toBeGreaterThan(10);
  const before = await topLine();
  editor.setSettings({ 'promptscale.model': 'gpt-4o' });
  await expect.poll(() => editor.shown()).toContain('5 tokens');
  expect(await topLine()).toBe(before);
});
