import { join } from 'node:path';
import { expect, it } from 'vitest';
import { claudeUsage, linesOf, Transcript } from '../support/logs';
import { folderWith, writeFiles } from '../support/scratch';
import { openEditor } from './support/fixture';

it("opens a row's file if it is in the workspace, and else shows its copy in the log", async () => {
  const editor = await openEditor({ files: { 'rules.txt': 'Rules' } });
  const outside = folderWith({ 'private.txt': 'Private' });
  const log = Object.assign(new Transcript(), { model: 'gpt-5' });
  log.user('Go');
  for (const filename of [join(editor.workspace, 'rules.txt'), join(outside, 'private.txt')])
    log.add({ type: 'attachment', cwd: outside, attachment: { type: 'file', filename, content: `In ${filename}` } });
  log.reply('m1', 'Yes', claudeUsage(900));
  writeFiles(outside, { 's.jsonl': linesOf(log.lines) });

  await editor.inHost(
    ({ vscode }, path) => vscode.commands.executeCommand('promptscale.showSession', path),
    join(outside, 's.jsonl'),
  );
  await editor.row(/^private\.txt/).click();
  await editor.tab('s.jsonl').waitFor();
  expect(await editor.tab('private.txt').count()).toBe(0);
  await editor
    .row(/rules\.txt/)
    .first()
    .click();
  await editor.tab('rules.txt').waitFor();
});

it("leads to a subagent's broken line, from Problems", async () => {
  const log = Object.assign(new Transcript(), { model: 'gpt-5' });
  log.user('Go');
  log.reply('m1', 'Yes', claudeUsage(900));
  const editor = await openEditor({
    files: { 's.jsonl': linesOf(log.lines), 's/subagents/agent-a.jsonl': `${linesOf(log.lines.slice(0, 1))}{"cut\n` },
  });
  const cursor = () =>
    editor.inHost(({ vscode }) => {
      const { document, selection } = vscode.window.activeTextEditor ?? {};
      return `${document?.uri.path.split('/').at(-1)}:${selection?.start.line + 1}`;
    });
  await editor.open('s.jsonl');
  await expect.poll(() => editor.problems()).toEqual([expect.stringContaining('agent-a.jsonl:2: Left out')]);
  await editor.page.locator('.markers-panel').getByText('It is here.').dblclick();
  await expect.poll(cursor).toBe('agent-a.jsonl:2');
});
