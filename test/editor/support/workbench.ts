import { basename } from 'node:path';
import { folderWith, writeFiles } from '../../support/scratch';
import { FULL } from './looks';
import { startRig } from './rig';
import { EditorWindow } from './window';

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

/** Nothing moves by itself, and a file that is opened again starts afresh. */
const STILL = {
  // An animated step of a walkthrough takes the focus 250 ms after its click, which closes a list opened sooner.
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'workbench.editor.restoreViewState': false,
  'workbench.commandPalette.history': 0,
  'workbench.localHistory.enabled': false,
  'files.restoreUndoStack': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/** A user with these files, settings and variables, and an empty model store. */
export function newUser({ files = {}, settings = {}, env = {}, restricted = false, size = FULL } = {}) {
  return {
    files,
    settings: { ...LITERAL_TYPING, ...STILL, 'security.workspace.trust.enabled': restricted, ...settings },
    env: { PROMPTSCALE_CACHE: folderWith(), ...env },
    size,
  };
}

/** A real VS Code with the packaged extension, on a rig of its own. It is for scripts; tests have `openEditor`. */
export async function openWorkbench(options) {
  const { rig, stop } = await startRig();
  const window = new EditorWindow(rig);
  await window.open(newUser(options));
  return Object.assign(new Workbench(window), { home: rig.folder, stop: () => window.close().finally(stop) });
}

/** What a user does and sees. Each gesture is made once, so one that is lost fails its test. */
export class Workbench {
  constructor(private window) {}

  get page() {
    return this.window.page;
  }

  get workspace() {
    return this.window.workspace;
  }

  /** By the editor's own command, which saves its state first. */
  reload() {
    return this.window.untilReadyAfter(() => this.start('workbench.action.reloadWindow'));
  }

  async restartExtension() {
    await this.closeEditors();
    await this.window.restartExtension();
  }

  /**
   * Runs a function in the extension host, for what the page cannot do: thousands of edits, ending a worker, reading
   * memory. It is sent as text, so it has only its arguments: the driver's `host`, and then these.
   */
  inHost(work, ...args) {
    return this.window.driver.run(work, ...args);
  }

  /** Runs one of VS Code's own commands to its end, which the palette does not tell. */
  execute(id, ...args) {
    return this.inHost(
      async ({ vscode }, ...call) => void (await vscode.commands.executeCommand(...call)),
      id,
      ...args,
    );
  }

  /** Starts a command that may go on to ask the user something. */
  start(id) {
    return this.inHost(({ vscode }, id) => void vscode.commands.executeCommand(id), id);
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
  status = () => textIfShown(this.item);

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
    await this.execute('promptscale.showBreakdown');
    await this.panel.locator('.summary').waitFor();
  }

  /** Opened as from the keyboard, because the workbench can miss a pointer from the panel's frame. It takes the focus. */
  async tooltip() {
    await this.item.locator('a').focus();
    await this.execute('workbench.action.showHover');
    return this.page.locator('.workbench-hover');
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

  async fromPalette(filter, entry) {
    await this.press('F1');
    await this.pick(entry, filter);
  }

  command(title) {
    return this.fromPalette(`>${title}`, title);
  }

  /** Opens a file of the workspace in the active group. */
  async open(path) {
    const name = basename(path);
    await this.inHost(({ vscode, uriOf }, path) => vscode.commands.executeCommand('vscode.open', uriOf(path)), path);
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
    await this.page.locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** Changes the workspace's settings, which the editor picks up as it runs. */
  setSettings(settings) {
    writeFiles(this.workspace, { '.vscode/settings.json': JSON.stringify(settings) });
  }

  async focusGroup(index) {
    const group = this.page.locator('.editor-group-container').nth(index);
    await group.locator('.tab.active').click();
    await group.locator('.monaco-editor.focused').waitFor();
    // The extension host hears of it a moment later.
    await this.inHost(
      ({ vscode: { window }, until }, column) =>
        until(() => window.activeTextEditor && window.tabGroups.activeTabGroup.viewColumn === column),
      index + 1,
    );
  }

  async goTo(line, column = 1) {
    await this.inHost(
      async ({ vscode }, line, column) => {
        const editor = vscode.window.activeTextEditor;
        editor.selection = new vscode.Selection(line - 1, column - 1, line - 1, column - 1);
        editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
        await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
      },
      line,
      column,
    );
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
    await this.execute('editor.action.showHover');
    const hover = this.page.locator('.monaco-editor .monaco-hover:not(.hidden)').first();
    await hover.waitFor();
    return hover;
  }

  async problems() {
    const panel = this.page.locator('.markers-panel');
    if (!(await panel.isVisible())) await this.execute('workbench.panel.markers.view.focus');
    await panel.waitFor();
    const rows = await panel.locator('.monaco-list-row').allInnerTexts();
    return rows.map(clean).filter((row) => row.includes('Promptscale'));
  }

  notifications = async () => clean((await this.page.locator('.notification-list-item').allInnerTexts()).join(' '));

  async closeEditors() {
    await this.execute('workbench.action.closeAllEditors');
    await this.page.locator('.tab').first().waitFor({ state: 'detached' });
  }
}

/** In one look, because `innerText` would wait for an element that has just gone. */
export const textIfShown = async (locator) => clean((await locator.filter({ visible: true }).allInnerTexts()).join());

export const clean = (text) => text.replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
