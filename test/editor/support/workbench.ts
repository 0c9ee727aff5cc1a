import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, chromium } from 'playwright-core';
import { folderWith } from '../../support/scratch';
import { prepareProfile, startCodeServer } from './launch';
import { findBrowser, findEditor } from './provision';

/** What is typed is what lands in the file, and nothing is saved unasked. */
const LITERAL_TYPING = {
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.autoSurround': 'never',
  'editor.autoIndent': 'none',
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'workbench.editor.enablePreview': false,
  'workbench.editorLargeFileConfirmation': 1024,
};

const OFFLINE_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
];

/** A real VS Code with the packaged extension, opened on a new folder with these files. */
export async function openWorkbench({
  files = {},
  settings = {},
  env = {},
  restricted = false,
  size = { width: 1360, height: 820 },
  extensions = [],
} = {}) {
  const workspace = folderWith(files);
  const editor = await findEditor();
  const home = folderWith();
  const profile = prepareProfile(
    editor,
    home,
    {
      ...LITERAL_TYPING,
      'security.workspace.trust.startupPrompt': 'never',
      ...settings,
    },
    extensions,
  );
  const args = [...profile, ...(restricted ? [] : ['--disable-workspace-trust'])];
  const environment = { PROMPTSCALE_CACHE: join(home, 'store'), ...env };

  async function launch() {
    if (editor.desktop) {
      const app = await _electron.launch({
        executablePath: editor.desktop,
        args: [...args, workspace],
        env: { ...process.env, ...environment },
      });
      return { page: await app.firstWindow(), stop: () => app.close() };
    }
    const server = await startCodeServer(editor, args, workspace, { env: environment });
    const browser = await chromium.launch({ executablePath: findBrowser(), args: OFFLINE_BROWSER });
    const page = await browser.newPage({
      viewport: size,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await page.request.post(`${server.address}/login`, { form: { password: server.password }, maxRedirects: 0 });
    await page.goto(server.url);
    return { page, stop: () => browser.close().finally(server.stop) };
  }

  const workbench = new Workbench(launch, workspace, home);
  await workbench.start();
  return workbench;
}

class Workbench {
  page;
  stop;

  constructor(
    private launch,
    readonly workspace,
    readonly home,
  ) {}

  async start() {
    Object.assign(this, await this.launch());
    this.page.setDefaultTimeout(30_000);
    await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ timeout: 120_000 });
  }

  /** By the editor's own command, which saves its state first. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.page.locator('.tab').first().waitFor();
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  get item() {
    return this.page.locator('[id="promptscale.promptscale.count"]');
  }

  get panel() {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  get picks() {
    return this.page.locator('.quick-input-list .monaco-list-row');
  }

  /** The status bar item's text; empty when it is hidden. */
  status = async () => clean((await this.item.isVisible()) ? await this.item.innerText() : '');

  row(name) {
    return this.panel.getByRole('treeitem', { name });
  }

  /** The name of what has the keyboard's focus in the panel; empty if nothing has. */
  focusedInPanel = () =>
    this.panel.locator('body').evaluate(({ ownerDocument: page }) => {
      const focused = page.hasFocus() && page.activeElement !== page.body ? page.activeElement : undefined;
      return focused?.ariaLabel ?? focused?.textContent ?? '';
    });

  tab(name) {
    return this.page.locator('.tab', { hasText: name });
  }

  panelText = async () => clean(await this.panel.locator('main').innerText());

  async openWithPanel(name) {
    await this.open(name);
    await this.command('Promptscale: Show Breakdown');
    await this.panel.locator('.summary').waitFor();
  }

  /** The workbench can miss a pointer that comes from the panel's frame, so it is moved there until the tooltip shows. */
  async tooltip() {
    const hover = this.page.locator('.workbench-hover');
    await untilItWorks(async (timeout) => {
      await this.page.mouse.move(400, 5);
      await hover.waitFor({ state: 'hidden' });
      await this.item.hover();
      await hover.waitFor({ timeout: timeout + 1000 });
    });
    return hover;
  }

  press(keys) {
    return this.page.keyboard.press(keys.replace('Mod', 'ControlOrMeta'));
  }

  type(text) {
    return this.page.keyboard.type(text);
  }

  async quickInput(text) {
    const input = this.page.locator('.quick-input-box input');
    await input.waitFor();
    await input.fill(text);
  }

  /** Filters the open list, and takes the entry with this text. */
  async pick(text, filter = text) {
    await this.quickInput(filter);
    await this.picks.filter({ hasText: text }).first().click();
  }

  async answer(text) {
    await this.quickInput(text);
    await this.press('Enter');
  }

  /** The command before may still move the focus, which closes the palette, so it is opened until it stays. */
  fromPalette(filter, entry) {
    return untilItWorks(async (timeout) => {
      await this.press('F1');
      await this.page.locator('.quick-input-box input').fill(filter, { timeout: 1000 });
      await this.picks.filter({ hasText: entry }).first().click({ timeout });
    });
  }

  command(title) {
    return this.fromPalette(`>${title}`, title);
  }

  async open(name) {
    await this.fromPalette(name, name);
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
    await this.page.locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** Changes the workspace's settings, which the editor picks up as it runs. */
  setSettings(settings) {
    mkdirSync(join(this.workspace, '.vscode'), { recursive: true });
    writeFileSync(join(this.workspace, '.vscode', 'settings.json'), JSON.stringify(settings));
  }

  async focusGroup(index) {
    const group = this.page.locator('.editor-group-container').nth(index);
    await group.locator('.tab.active').click();
    await group.locator('.monaco-editor.focused').waitFor();
  }

  async goTo(line, column = 1) {
    await this.fromPalette(`:${line}:${column}`, `line ${line}`);
  }

  /** The text that an editor group shows, inlay hints included. */
  async shown(group = 0) {
    const lines = await this.page
      .locator('.editor-group-container')
      .nth(group)
      .locator('.view-lines')
      .first()
      .evaluate((view) => [...view.children].sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent));
    return lines.map(clean).join('\n');
  }

  async hoverAt(line, column) {
    await this.press('Escape');
    await this.goTo(line, column);
    await this.command('Show or Focus Hover');
    const hover = this.page.locator('.monaco-editor .monaco-hover:not(.hidden)').first();
    await hover.waitFor();
    return hover;
  }

  async problems() {
    if (!(await this.page.locator('.markers-panel').isVisible())) await this.command('View: Toggle Problems');
    const rows = await this.page.locator('.markers-panel .monaco-list-row').allInnerTexts();
    return rows.map(clean).filter((row) => row.includes('Promptscale'));
  }

  notifications = async () => clean((await this.page.locator('.notification-list-item').allInnerTexts()).join(' '));

  /** Closes every editor without saving, and any list, hover or notification. */
  async reset() {
    await this.press('Escape');
    await this.command('Notifications: Clear All Notifications');
    while ((await this.page.locator('.tab').count()) > 0) {
      const open = await this.page.locator('.tab').count();
      await this.page.locator('.tab').first().click();
      await this.command('View: Revert and Close Editor');
      await this.page.waitForFunction((before) => document.querySelectorAll('.tab').length < before, open);
    }
  }
}

/** Tries a gesture up to eight times, with a second more patience each time. */
async function untilItWorks(gesture) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await gesture(1000 * attempt);
    } catch (error) {
      if (attempt === 8) throw error;
    }
  }
}

export const clean = (text) => text.replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
