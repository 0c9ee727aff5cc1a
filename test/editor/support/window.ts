import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, writeFiles } from '../../support/scratch';
import { listenForDriver } from './driver';
import { machineSettingsIn, openPage, setEnvironment, setUserSettings } from './rig';

/**
 * An editor's window, with its workspace and its driver. One takes seconds to open, so it can be cleared and then
 * taken over by another user. A `user` has `files`, `settings`, variables in `env`, and a window's `size`.
 */
export class EditorWindow {
  page;
  driver;
  workspace;
  private user;
  private closePage;
  private stamps = 0;

  constructor(readonly rig) {}

  async open(user) {
    this.user = user;
    this.workspace = folderWith(user.files);
    // The editor may take five seconds to find a .vscode that is made while it runs.
    if (this.rig.isLean) mkdirSync(join(this.workspace, '.vscode'), { recursive: true });
    this.driver = await listenForDriver();
    setUserSettings(this.rig, user.settings);
    await this.untilReadyAfter(async () => {
      const env = { ...this.driver.env, ...user.env };
      ({ page: this.page, close: this.closePage } = await openPage(this.rig, this.workspace, env));
      this.page.setDefaultTimeout(30_000);
    });
    // A window that opened small would keep a Problems view of a single row, also for later users.
    if (!this.rig.desktop) await this.page.setViewportSize(user.size);
  }

  /** Ends the extension and its workers, and starts it anew in this window. */
  restartExtension() {
    return this.driver.run(activateAgain, {});
  }

  async untilReadyAfter(start) {
    await Promise.all([this.driver.nextHost(), start()]);
    await this.driver.run(untilReady);
  }

  async close() {
    await this.closePage?.();
    this.driver?.stop();
  }

  /** Stops the extension and takes away what its user left. False if anything stays, and then the window must close. */
  async clear() {
    if (this.rig.desktop) return false;
    await this.page.keyboard.press('Escape');
    await this.page.mouse.move(0, 0);
    if (!(await this.driver.run(clearWorkbench))) return false;

    const hadSettings = existsSync(join(this.workspace, WORKSPACE_SETTINGS));
    if (hadSettings) {
      writeFiles(this.workspace, { [WORKSPACE_SETTINGS]: '{"driver.workspace": true}' });
      await this.driver.run(untilSetting, 'workspace', true);
    }
    // The editor would look for a deleted .vscode only every five seconds.
    for (const folder of [this.workspace, join(this.workspace, '.vscode')].filter(existsSync))
      for (const name of readdirSync(folder)) if (name !== '.vscode') rmSync(join(folder, name), { recursive: true });
    if (hadSettings) await this.driver.run(untilSetting, 'workspace', null);
    return (await this.page.locator(LEFTOVERS).filter({ visible: true }).count()) === 0;
  }

  /** Trust is settled as a window opens. */
  suits({ settings }) {
    return settings[TRUST] === this.user.settings[TRUST];
  }

  /** Starts the extension afresh in a cleared window. */
  async takeOver(user) {
    const unset = Object.keys(this.user.env).map((name) => [name, process.env[name] ?? null]);
    this.user = user;
    writeFiles(this.workspace, user.files);
    setUserSettings(this.rig, user.settings);
    setEnvironment(this.rig, { ...this.driver.env, ...user.env });
    await this.page.setViewportSize(user.size);
    await Promise.all([
      this.driver.run(readUserSettings, ++this.stamps),
      this.driver.run(untilUserHas, machineSettingsIn(user.settings)),
      this.driver.run(untilReady),
      ...Object.keys(JSON.parse(user.files[WORKSPACE_SETTINGS] ?? '{}')).map((name) =>
        this.driver.run(untilWorkspaceSets, name),
      ),
    ]);
    await this.driver.run(activateAgain, { ...Object.fromEntries(unset), ...user.env });
  }
}

const TRUST = 'security.workspace.trust.enabled';
const WORKSPACE_SETTINGS = '.vscode/settings.json';

const LEFTOVERS = '.tab, .quick-input-widget, .monaco-dialog-box, .workbench-hover, .statusbar-item[id^="promptscale"]';

// The rest runs in the extension host.

/** Waits until Promptscale has started by itself, and the editor has seen the changes on disk so far. */
async function untilReady({ vscode, require, until, uriOf }) {
  const { rmSync, writeFileSync } = require('node:fs');
  // No event says that the editor's watcher has started. The Explorer hides a file of this name.
  const probe = uriOf('.DS_Store').fsPath;
  const watcher = vscode.workspace.createFileSystemWatcher('**/.DS_Store');
  let isWatching = false;
  for (const event of [watcher.onDidCreate, watcher.onDidChange]) event(() => (isWatching = true));
  const write = () => writeFileSync(probe, '');
  const writing = setInterval(write, 500);
  write();
  await until(() => isWatching).finally(() => clearInterval(writing));
  await until(() => vscode.extensions.getExtension('promptscale.promptscale').isActive);
  watcher.dispose();
  rmSync(probe);
}

function untilSetting({ vscode, until }, name, value) {
  return until(() => vscode.workspace.getConfiguration('driver').get(name, null) === value);
}

function untilUserHas({ vscode, until }, settings) {
  const valueOf = (name) => vscode.workspace.getConfiguration().inspect(name).globalValue ?? null;
  return until(() => settings.every(([name, value]) => JSON.stringify(valueOf(name)) === JSON.stringify(value)));
}

function untilWorkspaceSets({ vscode, until }, name) {
  return until(() => vscode.workspace.getConfiguration().inspect(name)?.workspaceValue !== undefined);
}

/** code-server does not watch the user's settings, but reads them all again when it changes one. */
function readUserSettings({ vscode }, stamp) {
  return vscode.workspace.getConfiguration('driver').update('user', stamp, vscode.ConfigurationTarget.Global);
}

/** Says whether every document could be closed. */
async function clearWorkbench({ vscode, product, sleep }) {
  const run = vscode.commands.executeCommand;
  const { subscriptions, globalState, workspaceState, secrets, extension } = product.context;
  // A cell cannot be reverted by itself, and closing its notebook would ask whether to save it.
  for (const notebook of vscode.workspace.notebookDocuments.filter(({ isDirty }) => isDirty)) await notebook.save();
  for (const document of vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme !== 'vscode-notebook-cell',
  )) {
    // The settings are unsaved for a moment while the editor writes one, and then may not be shown.
    if (!(await vscode.window.showTextDocument(document).catch(() => undefined))) return false;
    await run('workbench.action.revertAndCloseActiveEditor');
  }
  await run('workbench.action.closeAllGroups');

  for (const subscription of subscriptions.splice(0)) subscription.dispose();
  for (const state of [globalState, workspaceState]) for (const key of state.keys()) await state.update(key, undefined);
  for (const key of await secrets.keys()) await secrets.delete(key);
  const conditions = JSON.stringify(extension.packageJSON.contributes).match(/"(?:when|enablement)":"[^"]*"/g);
  const contextKeys = new Set(conditions.join().match(/promptscale\.[\w.]+/g));
  await Promise.all([
    ...Array.from(contextKeys, (key) => run('setContext', key, undefined)),
    vscode.env.clipboard.writeText(''),
    run('notifications.clearAll'),
    run('workbench.action.closePanel'),
    run('workbench.action.clearEditorHistoryWithoutConfirm'),
    run('workbench.files.action.focusFilesExplorer'),
  ]);
  await run('workbench.action.focusActiveEditorGroup');

  const isClear = () => vscode.workspace.textDocuments.every(({ uri }) => ['output', 'filler'].includes(uri.scheme));
  if (isClear()) return true;

  // The editor keeps a document that an extension opened for minutes after its tab has closed, or until 60 more are open.
  const fillers = vscode.workspace.registerTextDocumentContentProvider('filler', {
    provideTextDocumentContent: () => '',
  });
  const fill = (_, index) => vscode.workspace.openTextDocument(vscode.Uri.parse(`filler:${Date.now()}-${index}`));
  // Some of them are let go at once, which fails their opening.
  await Promise.allSettled(Array.from({ length: 60 }, fill));
  fillers.dispose();
  if (!isClear()) await sleep(200);
  return isClear();
}

/** Loads the extension's code anew, so that none of its variables keeps a value. */
async function activateAgain({ require, product }, env) {
  for (const [name, value] of Object.entries(env)) {
    if (value === null) delete process.env[name];
    else process.env[name] = value;
  }
  const { extensionPath, extension, subscriptions } = product.context;
  for (const subscription of subscriptions.splice(0)) subscription.dispose();
  for (const path of Object.keys(require.cache)) if (path.startsWith(extensionPath)) delete require.cache[path];
  await require(require('node:path').join(extensionPath, extension.packageJSON.main)).activate(product.context);
}
