import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, inject, it, onTestFinished } from 'vitest';
import { ROOT } from '../support/paths';
import { outputMatching } from '../support/process';
import { folderWith } from '../support/scratch';
import { LEAN_BROWSER, NO_COMPRESSION, shortenMessagePath } from './support/lean';
import { OFFLINE_BROWSER } from './support/rig';
import { Workbench } from './support/workbench';

const [{ browser: executablePath }] = inject('rigs');

it.runIf(executablePath && process.platform === 'linux')(
  'the address that npm start prints opens the example once, with git and without auto save',
  async () => {
    const home = folderWith({ 'preload.cjs': NO_COMPRESSION });
    const NODE_OPTIONS = `--require ${JSON.stringify(join(home, 'preload.cjs'))}`;
    const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '', NODE_OPTIONS };
    const child = spawn(process.execPath, ['--import', 'tsx', 'scripts/start.ts', home], { cwd: ROOT, env });
    onTestFinished(() => child.kill() && once(child, 'exit'));
    const [, address, password] = await outputMatching(child, /\n(http:\S+)\n\nPassword: (\w+)\n/);
    const args = [...OFFLINE_BROWSER, ...LEAN_BROWSER];
    const browser = await chromium.launchPersistentContext(join(home, 'browser'), { executablePath, args });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    await shortenMessagePath(page);
    const editor = new Workbench({ page });
    const front = page.locator('.tab.active');

    await page.goto(address);
    await page.locator('input[type=password]').fill(password);
    await editor.press('Enter');
    await editor.item.getByText('tokens').waitFor();
    expect(await front.innerText()).toContain('agent-request.json');
    await page.locator('[id="status.scm.0"]').waitFor();

    await page.getByRole('treeitem', { name: 'training.jsonl' }).dblclick();
    await editor.item.getByText('Line 1').waitFor();
    await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
    await editor.item.getByText('tokens').waitFor();
    await front.click();
    await page.locator('.monaco-editor.focused').waitFor();
    await editor.type('unsaved');
    // Auto save would follow after a second.
    await page.waitForTimeout(1500);
    expect(await page.locator('.tab.active.dirty').innerText()).toContain('training.jsonl');
    expect(readFileSync(join(home, 'examples', 'training.jsonl'), 'utf8')).not.toContain('unsaved');
  },
);
