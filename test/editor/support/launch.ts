import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { outputMatching } from '../../support/process';
import { ROOT } from '../../support/paths';

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'git.enabled': false,
};

/** Makes a profile with the packaged extension installed, and returns the arguments that select it. */
export function prepareProfile(editor, folder, settings = {}, extensions = []) {
  mkdirSync(join(folder, 'data', 'User'), { recursive: true });
  writeFileSync(join(folder, 'data', 'User', 'settings.json'), JSON.stringify({ ...QUIET, ...settings }, null, 2));
  const profile = ['--user-data-dir', join(folder, 'data'), '--extensions-dir', join(folder, 'extensions')];
  if (!editor.desktop) profile.push('--config', join(folder, 'config.yaml'));

  const installs = [join(ROOT, 'promptscale.vsix'), ...extensions].flatMap((vsix) => ['--install-extension', vsix]);
  const [command, ...args] = [...editor.cli, ...profile, ...installs, '--force'];
  const shell = process.platform === 'win32';
  const quoted = (arg) => (shell ? `"${arg}"` : arg);
  execFileSync(quoted(command), args.map(quoted), {
    env: { ...process.env, ...editor.env },
    stdio: 'pipe',
    encoding: 'utf8',
    shell,
  });
  return profile;
}

export async function startCodeServer(editor, args, workspace, env = {}) {
  const options = [
    '--auth',
    'none',
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
  ];
  const server = spawn(editor.cli[0], [...editor.cli.slice(1), ...options, ...args], {
    env: { ...process.env, ...editor.env, ...env },
    detached: true,
  });
  const [address] = await outputMatching(server, /http:\/\/127\.0\.0\.1:\d+/);
  return {
    url: `${address}/?folder=${encodeURIComponent(workspace)}`,
    async stop() {
      const exited = once(server, 'exit');
      // Its own process group, which holds the extension hosts too.
      process.kill(-server.pid, 'SIGKILL');
      await exited;
    },
  };
}
