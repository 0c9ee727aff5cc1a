import { beforeAll, expect, it } from 'vitest';
import { statusOf } from '../support/counting';
import { AGENT_REQUEST, randomFrom, randomText, user } from '../support/samples';
import { folderWith } from '../support/scratch';
import { tinyModel } from '../support/tiny-model';
import { buildDriver } from './support/driver';
import { openEditor } from './support/fixture';

const random = randomFrom(8);
const prose = (fragments) => randomText(random, fragments).replace(/[\0\r\u2028\u0085]/g, ' ');
const FILES = {
  'text.txt': prose(20_000),
  'notes.md': `# Notes\n${prose(2000)}`,
  'request.json': JSON.stringify(
    { messages: [...AGENT_REQUEST.messages, user(`EDIT ${'words '.repeat(3000)}`)] },
    null,
    2,
  ),
  'large-1.txt': 'Some ordinary words on a line.\n'.repeat(250_000),
  'large-2.txt': 'Other ordinary words on a line.\n'.repeat(250_000),
};
const SOAKED = { 'text.txt': 'text', 'notes.md': 'markdown', 'request.json': 'json' };

let driver;
beforeAll(() => {
  driver = buildDriver();
});

async function soak({ vscode, workers, sleep }, names, models, rolls, inserts) {
  const roll = (bound) => rolls.pop() % bound;
  const show = (name) =>
    vscode.commands.executeCommand(
      'vscode.open',
      vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name),
      vscode.ViewColumn.One,
    );
  const choose = (model) => vscode.workspace.getConfiguration('promptscale').update('model', model, true);
  let kills = 0;
  await show(names[0]);
  for (let step = 1; step <= 3000; step++) {
    const { activeTextEditor: active } = vscode.window;
    const { document } = active;
    // A request is edited inside one string, so that it stays a request.
    const text = document.getText();
    const isRequest = document.languageId === 'json';
    const start = isRequest ? text.indexOf('EDIT ') + 5 + roll(2000) : roll(text.length);
    const range = new vscode.Range(document.positionAt(start), document.positionAt(start + roll(8)));
    const action = roll(100);
    if (step % 250 === 125) kills += Number((await workers.at(-1).terminate()) !== undefined);
    else if (action < 70)
      await active.edit((edit) =>
        edit.replace(range, isRequest ? 'new 好'.slice(roll(5)) : inserts[roll(inserts.length)]),
      );
    else if (action < 96) active.selection = new vscode.Selection(range.start, range.end);
    else if (action < 99) await show(names[roll(names.length)]);
    else await choose(models[roll(models.length)]);
  }
  await choose('inkling');
  await sleep(100);
  return {
    kills,
    texts: names.map((name) => vscode.workspace.textDocuments.find(({ uri }) => uri.path.endsWith(name)).getText()),
  };
}

it('equals a fresh count after thousands of edits, switches and killed workers', async () => {
  const tiny = folderWith(tinyModel());
  const editor = await openEditor({ files: FILES, extensions: [driver.vsix], settings: { 'promptscale.model': tiny } });
  await editor.open('text.txt');
  await editor.command('Promptscale: Show Breakdown');
  await editor.panel.locator('.summary').waitFor();
  const names = Object.keys(SOAKED);
  const rolls = Array.from({ length: 16_000 }, () => random(1 << 30));
  const { kills, texts } = await driver.run(
    editor,
    soak,
    names,
    ['inkling', 'o200k_base', tiny],
    rolls,
    Array.from({ length: 200 }, () => prose(2)),
  );
  expect(kills).toBe(12);

  for (const [index, name] of names.entries()) {
    expect(texts[index]).not.toBe(FILES[name]);
    await editor.open(name);
    await editor.press('ArrowLeft');
    await expect
      .poll(editor.status)
      .toBe(
        `${statusOf(texts[index], { type: SOAKED[name] }).summary.tokens.toLocaleString('en-US')} tokens · Inkling`,
      );
  }
});

async function workerMegabytes({ workers }) {
  const worker = workers.at(-1);
  // Taking a snapshot collects the garbage.
  await (await worker.getHeapSnapshot()).toArray();
  const { used_heap_size: heap, external_memory: external } = await worker.getHeapStatistics();
  return (heap + external) / 1e6;
}

it("gives the worker's memory back when the files are closed", async () => {
  const editor = await openEditor({ files: FILES, extensions: [driver.vsix] });
  const memoryAfterCounting = async (...names) => {
    for (const name of names) {
      await editor.open(name);
      await expect.poll(editor.status).toMatch(name.startsWith('large') ? /^1,750,000 tokens/ : /^\d+,\d+ tokens/);
    }
    return driver.run(editor, workerMegabytes);
  };
  const before = await memoryAfterCounting('notes.md');
  expect(await memoryAfterCounting('large-1.txt', 'large-2.txt')).toBeGreaterThan(before + 12);
  await editor.reset();
  expect(await memoryAfterCounting('notes.md')).toBeLessThan(before + 3);
});
