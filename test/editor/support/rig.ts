// A rig is an installed profile and, unless the editor is the desktop's, a code-server and a browser.
// It shows one window at a time.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, chromium } from 'playwright-core';
import manifest from '../../../package.json';
import { folderWith, writeFiles } from '../../support/scratch';
import { installDriver, preloadWith } from './driver';
import { prepareProfile, startCodeServer, urlOf, writeUserSettings } from './launch';
import { BUILT_IN, LEAN_BROWSER, LEAN_NODE, LEAN_SETTINGS, NO_COMPRESSION, shortenMessagePath } from './lean';
import { FULL } from './looks';
import { findBrowser, findEditor } from './provision';

export const OFFLINE_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
];

/** code-server, and every extension host that it starts, loads this script first. */
const preloadOf = (folder) => join(folder, 'preload.cjs');

/** `rig` is plain data, which another process can use. A lean one does without what tests do not need. */
export async function startRig({ isLean = false } = {}) {
  const editor = await findEditor();
  const folder = folderWith();
  installDriver(join(folder, 'extensions'));
  const profile = prepareProfile(editor, folder);
  if (editor.desktop) return { rig: { folder, profile, desktop: editor.desktop }, stop: async () => {} };

  const browser = findBrowser();
  writeFileSync(preloadOf(folder), isLean ? NO_COMPRESSION : '');
  if (isLean) {
    for (const name of BUILT_IN)
      cpSync(join(editor.builtIn, name), join(folder, 'built-in', name), { recursive: true });
    profile.push('--builtin-extensions-dir', join(folder, 'built-in'));
  }
  // By default, a closed window's processes wait three hours for it to come back.
  const { stop, ...server } = await startCodeServer(editor, [...profile, '--reconnection-grace-time=1'], {
    nodeOptions: [...(isLean ? LEAN_NODE : []), '--require', preloadOf(folder)],
  });
  return { rig: { folder, server, browser, isLean }, stop: () => Promise.all([stop(), openBrowser?.close()]) };
}

/** Each setting of a machine's scope, with its value among these or else null. */
export function machineSettingsIn(settings) {
  const all = Object.entries(manifest.contributes.configuration.properties);
  return all.filter(([, { scope }]) => scope === 'machine').map(([name]) => [name, settings[name] ?? null]);
}

/** Replaces the user's settings. */
export function setUserSettings({ folder, isLean }, settings) {
  writeUserSettings(folder, { ...(isLean && LEAN_SETTINGS), ...settings });
  // A server takes the settings of a machine's scope from a file of their own.
  const machine = machineSettingsIn(settings).filter(([, value]) => value !== null);
  writeFiles(folder, { 'data/Machine/settings.json': JSON.stringify(Object.fromEntries(machine)) });
}

/** Gives these variables to the extension hosts and workers that start from now on. */
export function setEnvironment({ folder }, env) {
  writeFileSync(preloadOf(folder), preloadWith(env));
}

/** A page that remembers nothing of earlier ones, but for the settings. */
export function openPage(rig, workspace, env) {
  return rig.desktop ? openOnDesktop(rig, workspace, env) : openInBrowser(rig, workspace, env);
}

async function openOnDesktop({ folder, desktop, profile }, workspace, env) {
  for (const state of ['User/globalStorage', 'User/workspaceStorage', 'Backups'])
    rmSync(join(folder, 'data', state), { recursive: true, force: true });
  const args = [...profile, workspace];
  const app = await _electron.launch({ executablePath: desktop, args, env: { ...process.env, ...env } });
  return { page: await app.firstWindow(), close: () => app.close() };
}

/** This process's. A test's worker is not told when the run ends, but its browser ends with it. */
let openBrowser;

async function openInBrowser(rig, workspace, env) {
  setEnvironment(rig, env);
  const browser = (openBrowser ??= await launchBrowser(rig));
  const page = await browser.newPage();
  // The workbench keeps its layout, its extensions' state and their secrets in the browser.
  const storage = { origin: rig.server.address, storageTypes: 'indexeddb,local_storage' };
  await (await browser.newCDPSession(page)).send('Storage.clearDataForOrigin', storage);
  if (rig.isLean) await shortenMessagePath(page);
  await page.goto(urlOf(rig.server, workspace));
  return { page, close: () => page.close() };
}

async function launchBrowser({ folder, server, browser: executablePath, isLean }) {
  // Without a folder of its own, Chromium caches no file as large as the workbench.
  const context = await chromium.launchPersistentContext(join(folder, 'browser'), {
    executablePath,
    args: [...OFFLINE_BROWSER, ...(isLean ? LEAN_BROWSER : [])],
    viewport: FULL,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await context.request.post(`${server.address}/login`, { form: { password: server.password }, maxRedirects: 0 });
  return context.once('close', () => (openBrowser = undefined));
}
