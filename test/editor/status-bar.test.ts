import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { tokensOf } from '../support/counting';
import { openEditor } from './support/fixture';
import { label, line, pretty } from './support/texts';

const files = {
  'hello.txt': 'Hello, world',
  'lines.txt': 'one two\nthree four\nfive six\n',
  'skipped.log': 'Not counted',
  'cells.ipynb': pretty({
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {},
    cells: [{ cell_type: 'code', metadata: {}, outputs: [], source: ['print(1)'] }],
  }),
  'package.json': pretty({ name: 'demo', messages: { hello: 'Hi' } }),
  'small.json': line('Hello'),
};

it('follows typing, selecting, undoing and switching files', async () => {
  const editor = await openEditor({ files, settings: { 'promptscale.files': ['**', '!*.log'] } });
  await editor.open('hello.txt');
  await editor.expectStatus(label(3));
  await editor.press('End');
  await editor.type('! More words');
  await editor.expectStatus(label(6));
  await editor.press('Mod+Shift+ArrowLeft');
  await editor.expectStatus(`1 of ${label(6)}`);
  for (let undone = 0; undone < 4; undone++) await editor.press('Mod+z');
  await editor.expectStatus(label(3));

  await editor.open('package.json');
  await editor.expectStatus(`${label(countTokens(files['package.json']))} (as text)`);
  await editor.open('skipped.log');
  await editor.expectStatus('');
});

it('shows nothing of an earlier item when the extension starts again with no file open', async () => {
  const editor = await openEditor({ files });
  await editor.open('hello.txt');
  await editor.expectStatus(label(3));
  await editor.restartExtension();
  await editor.inHost(async ({ vscode, sleep }) => {
    // An item reaches the page on a timer, and before the answer to a later command.
    await sleep(100);
    await vscode.commands.executeCommand('noop');
  });
  await editor.expectStatus('');
});

it('adds up all cursors, and follows a change of line ends', async () => {
  const editor = await openEditor({ files });
  await editor.open('lines.txt');
  await editor.execute('editor.action.insertCursorBelow');
  await editor.press('Shift+End');
  await editor.expectStatus(`4 of ${label(9)}`);
  await editor.type('a.\n\n\nb');
  const typed = 'a.\n\n\nb\na.\n\n\nb\nfive six\n';
  await editor.expectStatus(label(countTokens(typed)));
  await editor.command('Change End of Line Sequence');
  await editor.pick('CRLF');
  await editor.type(' x');
  await editor.expectStatus(label(countTokens(typed.replaceAll('b', 'b x').replaceAll('\n', '\r\n'))));
});

it('counts an untitled buffer, as text and as a request', async () => {
  const editor = await openEditor({ files });
  await editor.execute('workbench.action.files.newUntitledFile');
  await editor.expectStatus(label(0));
  await editor.type(line('Hi'));
  await editor.expectStatus(label(tokensOf(line('Hi'))));
});

it('counts a notebook cell', async () => {
  const editor = await openEditor({ files });
  await editor.fromPalette('cells.ipynb', 'cells.ipynb');
  await editor.page.locator('.cell-editor-container .view-line').click();
  const tokens = countTokens('print(1)');
  await editor.expectStatus(`Cell 1: ${tokens} of ${label(tokens)}`);
});

it('keeps the last good count while a request is broken', async () => {
  const editor = await openEditor({ files });
  await editor.open('small.json');
  const good = label(tokensOf(line('Hello')));
  await editor.expectStatus(good);
  await editor.goTo(1, line('Hello').indexOf('Hello') + 6);
  await editor.type('"');
  await editor.expectStatus(`${good} (out of date)`);
  expect(await (await editor.tooltip()).innerText()).toContain('Line 1: This string is not closed');
  await editor.focusGroup(0);
  await editor.press('Backspace');
  await editor.type(' there');
  await editor.expectStatus(label(tokensOf(line('Hello there'))));
});

it('gets its count back after the worker is ended', async () => {
  const editor = await openEditor({ files });
  await editor.open('hello.txt');
  await editor.expectStatus(label(3));
  await editor.start('promptscale.restartCounter');
  await editor.goTo(1);
  await editor.type('Oh ');
  await editor.expectStatus(label(4));
});

it('says when a file is too large', async () => {
  const editor = await openEditor({ files: { 'huge.txt': 'word '.repeat(11_000_000) } });
  await editor.open('huge.txt');
  await editor.expectStatus('Too large to count');
});
