import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tokensOf } from '../support/counting';
import { openEditor } from './support/fixture';
import { label, line } from './support/texts';

// Each has a user's message that says "Hello".
const BODIES = {
  'gemini.json': { contents: [{ role: 'user', parts: [{ text: 'Hello' }] }] },
  'converse.json': { messages: [{ role: 'user', content: [{ text: 'Hello' }] }], inferenceConfig: {} },
  'sharegpt.jsonl': {
    conversations: [
      { from: 'human', value: 'Hello' },
      { from: 'gpt', value: 'Hi' },
    ],
  },
};
const SLIP = { contnet: 'Some words that no model reads' };

it('gives every dialect rows, hovers, hints, diagnostics and live edits', async () => {
  const files = Object.fromEntries(Object.entries(BODIES).map(([name, body]) => [name, `${JSON.stringify(body)}\n`]));
  files['sharegpt.jsonl'] = files['sharegpt.jsonl'].repeat(2);
  const editor = await openEditor({
    files,
    settings: { 'editor.wordWrap': 'on', 'promptscale.fileModels': { '*': 'inkling-W4A16-AUTOROUND-REAP' } },
  });
  await editor.openWithPanel('gemini.json');

  for (const [name, text] of Object.entries(files)) {
    const type = name.split('.')[1];
    const column = text.indexOf('Hello') + 2;
    await editor.open(name);
    await expect.poll(editor.panelText).toContain(name);
    await editor.row(/^(user|human), 4 tokens.*Hello$/).waitFor();
    await expect.poll(() => editor.shown()).toMatch(/\{\s?4 tokens\s?"(role|from)"/);
    expect(await (await editor.hoverAt(1, column)).innerText()).toMatch(
      /1 token · .* text in (user|human) message of 4 tokens/,
    );

    await editor.press('Escape');
    await editor.goTo(1, column + 4);
    await editor.type(' there');
    await editor.row(/^(user|human), 5 tokens.*Hello there$/).waitFor();
    const tokens = tokensOf(text.replace('Hello', 'Hello there'), { type, model: 'inkling' });
    await expect.poll(editor.status).toContain(label(tokens));

    await editor.goTo(1, text.search(/"role"|"from"/) + 1);
    await editor.type(`${JSON.stringify(SLIP).slice(1, -1)},`);
    await expect.poll(editor.status).toContain('≈');
    await expect.poll(() => editor.problems()).toEqual([expect.stringMatching(/contnet.*Ln 1,/)]);
    await editor.execute('workbench.action.files.revert');
  }
  await expect.poll(() => editor.problems()).toEqual([]);
});

it('counts the file that a .http call includes, and follows it on disk', async () => {
  const calls = 'POST http://localhost/v1/chat/completions\n\n< ./bodies/chat.json\n';
  const editor = await openEditor({
    files: { 'calls.http': calls, 'beside.http': calls, 'bodies/chat.json': line('Hello'), 'other.txt': 'One' },
  });
  const body = join(editor.workspace, 'bodies', 'chat.json');
  const tokens = tokensOf(line('Hello'));
  await editor.openWithPanel('calls.http');
  await editor.expectStatus(label(tokens));
  await editor.row(/^user, 4 tokens.*Hello$/).waitFor();
  await editor.panel.getByRole('button', { name: `Inkling, ${tokens} tokens` }).waitFor();
  await expect.poll(() => editor.shown()).toMatch(new RegExp(`\\nΣ ${tokens} · Inkling ?< \\./bodies`));
  expect(await (await editor.hoverAt(3, 6)).innerText()).toContain(`Counted with Inkling · ${tokens} tokens`);

  writeFileSync(body, line('Hello there'));
  await editor.row(/^user, 5 tokens.*Hello there$/).waitFor();
  await expect.poll(() => editor.shown()).toContain(`Σ ${tokens + 1}`);

  await editor.open('other.txt');
  writeFileSync(body, line('Hello there you'));
  await editor.open('calls.http');
  await editor.expectStatus(label(tokens + 2));

  rmSync(body);
  await expect.poll(() => editor.problems()).toEqual([expect.stringMatching(/cannot be read.*Ln 3,/)]);
  writeFileSync(body, line('Hello'));
  await editor.expectStatus(label(tokens));

  // This editor is never the active one.
  await editor.closeEditors();
  await editor.open('other.txt');
  await editor.inHost(({ vscode, uriOf }) =>
    vscode.commands.executeCommand('vscode.open', uriOf('beside.http'), { viewColumn: 2, preserveFocus: true }),
  );
  await expect.poll(() => editor.shown(1)).toContain(`Σ ${tokens}`);
  writeFileSync(body, line('Hello there'));
  await expect.poll(() => editor.shown(1)).toContain(`Σ ${tokens + 1}`);
  const other = join(editor.workspace, 'bodies', 'other.json');
  writeFileSync(other, line('Hello'));
  writeFileSync(join(editor.workspace, 'beside.http'), calls.replace('chat.json', 'other.json'));
  await expect.poll(() => editor.shown(1)).toContain(`Σ ${tokens}`);
  writeFileSync(other, line('Hello there you'));
  await expect.poll(() => editor.shown(1)).toContain(`Σ ${tokens + 2}`);
});
