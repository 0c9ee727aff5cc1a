import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/paths';
import { folderWith } from '../../support/scratch';

const VSCE = join(ROOT, 'node_modules', '@vscode', 'vsce', 'vsce');

const MANIFEST = {
  name: 'driver',
  publisher: 'test',
  version: '1.0.0',
  main: 'driver.js',
  engines: { vscode: '^1.96.0' },
  activationEvents: ['*'],
  contributes: { commands: [{ command: 'driver.run', title: 'Run Driver' }] },
  files: ['driver.js'],
};

const SOURCE = `
  const vscode = require('vscode');
  const fs = require('node:fs');
  const host = { vscode, require, workers: [], sleep: (ms) => new Promise((done) => setTimeout(done, ms)) };
  process.on('worker', (worker) => host.workers.push(worker));
  const __name = (value) => value;
  exports.activate = () => vscode.commands.registerCommand('driver.run', async () => {
    const outcome = await eval(fs.readFileSync(TASK, 'utf8')).then((value) => ({ value }), (error) => ({ error: error.stack }));
    fs.writeFileSync(TASK + '.tmp', JSON.stringify(outcome));
    fs.renameSync(TASK + '.tmp', TASK + '.done');
  });
`;

/**
 * A second extension that runs a function inside the extension host, for what the page cannot do:
 * thousands of edits, ending a worker, reading memory. The function takes `host` and its arguments.
 */
export function buildDriver() {
  const folder = folderWith({ 'package.json': JSON.stringify(MANIFEST) });
  const [task, vsix] = [join(folder, 'task'), join(folder, 'driver.vsix')];
  writeFileSync(join(folder, 'driver.js'), `const TASK = ${JSON.stringify(task)};${SOURCE}`);
  const options = ['--no-dependencies', '--allow-missing-repository', '--allow-star-activation', '--skip-license'];
  execFileSync(process.execPath, [VSCE, 'package', ...options, '--out', vsix], { cwd: folder, stdio: 'pipe' });

  async function run(editor, work, ...args) {
    rmSync(`${task}.done`, { force: true });
    writeFileSync(task, `(${work})(host, ...${JSON.stringify(args)})`);
    await editor.command('Run Driver');
    for (const deadline = Date.now() + 240_000; !existsSync(`${task}.done`); await editor.page.waitForTimeout(100)) {
      if (Date.now() > deadline) throw new Error('The driver did not finish.');
    }
    const { value, error } = JSON.parse(readFileSync(`${task}.done`, 'utf8'));
    if (error) throw new Error(error);
    return value;
  }
  return { vsix, run };
}
