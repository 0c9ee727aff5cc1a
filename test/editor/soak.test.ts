import { join } from 'node:path';
import { expect, it } from 'vitest';
import { statusOf } from '../support/counting';
import { AGENT_REQUEST, randomFrom, randomText, user } from '../support/samples';
import { folderWith } from '../support/scratch';
import { tinyModel } from '../support/tiny-model';
import { openEditor } from './support/fixture';
import { BARE_EDITOR, SMALL } from './support/looks';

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
  'large-1.txt': 'Some ordinary words on a line.\n'.repeat(125_000),
  'large-2.txt': 'Other ordinary words on a line.\n'.repeat(120_000),
};
const SOAKED = { 'text.txt': 'text', 'notes.md': 'markdown', 'request.json': 'json' };

/** In the extension host: 250 random edits, selections and switches. Returns the files' texts and the chosen model. */
async function soak({ vscode, uriOf }, names, models, rolls, inserts) {
  const roll = (bound) => rolls.pop() % bound;
  const settings = () => vscode.workspace.getConfiguration('promptscale');
  for (let step = 0; step < 250; step++) {
    const { activeTextEditor: active } = vscode.window;
    const { document } = active;
    // A request is edited inside one string, so that it stays a request.
    const text = document.getText();
    const isRequest = document.languageId === 'json';
    const start = isRequest ? text.indexOf('EDIT ') + 5 + roll(2000) : roll(text.length);
    const range = new vscode.Range(document.positionAt(start), document.positionAt(start + roll(8)));
    const action = roll(100);
    if (action < 70)
      await active.edit((edit) =>
        edit.replace(range, isRequest ? 'new 好'.slice(roll(5)) : inserts[roll(inserts.length)]),
      );
    else if (action < 96) active.selection = new vscode.Selection(range.start, range.end);
    else if (action < 99)
      await vscode.commands.executeCommand('vscode.open', uriOf(names[roll(names.length)]), vscode.ViewColumn.One);
    else await settings().update('model', models[roll(models.length)], true);
  }
  const textOf = (name) => vscode.workspace.textDocuments.find(({ uri }) => uri.path.endsWith(name)).getText();
  return { texts: names.map(textOf), model: settings().get('model') };
}

/** Says whether the worker was running. An edit is on its way to it. */
async function killWorker({ vscode, workers }) {
  const { activeTextEditor: active } = vscode.window;
  const edited = active.edit((edit) => edit.insert(new vscode.Position(0, 0), ' '));
  const [exitCode] = await Promise.all([workers.at(-1).terminate(), edited]);
  return exitCode !== undefined;
}

it('equals a fresh count before each kill of the worker, over thousands of edits and switches', async () => {
  const tiny = join(folderWith(tinyModel(), 'tiny'), 'tiny');
  const labels = { inkling: 'Inkling', o200k_base: 'o200k_base', [tiny]: 'tiny' };
  const names = Object.keys(SOAKED);
  const inserts = Array.from({ length: 200 }, () => prose(2));
  const editor = await openEditor({
    files: FILES,
    settings: { ...BARE_EDITOR, 'promptscale.model': tiny },
    size: SMALL,
  });
  for (const name of names) await editor.open(name);
  await editor.openWithPanel('text.txt');

  /** The model stays as the steps left it, because a change of model would have every file counted afresh. */
  async function soakAndCompare() {
    const rolls = Array.from({ length: 1500 }, () => random(1 << 30));
    const { texts, model } = await editor.inHost(soak, names, Object.keys(labels), rolls, inserts);
    for (const [index, name] of names.entries()) {
      const { summary } = statusOf(texts[index], { type: SOAKED[name], model });
      await editor.open(name);
      await editor.press('ArrowLeft');
      await editor.expectStatus(
        `${summary.basis === 'exact' ? '' : '≈'}${summary.tokens.toLocaleString('en-US')} tokens · ${labels[model]}`,
      );
    }
    return texts;
  }

  for (let kills = 0; kills < 8; kills++) {
    await soakAndCompare();
    expect(await editor.inHost(killWorker)).toBe(true);
  }
  const texts = await soakAndCompare();
  for (const [index, name] of names.entries()) expect(texts[index].trim()).not.toBe(FILES[name].trim());
});

async function workerMegabytes({ workers }) {
  const worker = workers.at(-1);
  // Taking a snapshot collects the garbage.
  await (await worker.getHeapSnapshot()).toArray();
  const { used_heap_size: heap, external_memory: external } = await worker.getHeapStatistics();
  return (heap + external) / 1e6;
}

it("gives the worker's memory back when the files are closed", async () => {
  const editor = await openEditor({ files: FILES });
  // They differ, so that one file's count is not taken for the next one's.
  const totals = { 'notes.md': /^\d+,\d+ tokens/, 'large-1.txt': /^875,000 /, 'large-2.txt': /^840,000 / };
  const memoryAfterCounting = async (...names) => {
    for (const name of names) {
      await editor.open(name);
      await expect.poll(editor.status).toMatch(totals[name]);
    }
    return editor.inHost(workerMegabytes);
  };
  const before = await memoryAfterCounting('notes.md');
  const held = await memoryAfterCounting('large-1.txt', 'large-2.txt');
  await editor.closeEditors();
  const after = await memoryAfterCounting('notes.md');
  // The first figure may hold up to 11 MB that the tokenizer's warm-up has left, so alone it would prove little.
  expect(held - after).toBeGreaterThan((FILES['large-1.txt'].length + FILES['large-2.txt'].length) / 1e6 - 1);
  expect(after).toBeLessThan(before + 3);
});
