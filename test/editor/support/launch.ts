import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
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

/** Installs the packaged extension in a profile, and returns the arguments that select it. Settings are for a new one. */
export function prepareProfile(editor, folder, settings = {}, extensions = []) {
  mkdirSync(join(folder, 'data', 'User'), { recursive: true });
  const settingsFile = join(folder, 'data', 'User', 'settings.json');
  if (!existsSync(settingsFile)) writeFileSync(settingsFile, JSON.stringify({ ...QUIET, ...settings }, null, 2));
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

/** A code-server on loopback. Its page has a terminal, so it asks even this machine's users for a password. */
export async function startCodeServer(editor, args, workspace, { env = {}, port = 0 } = {}) {
  const password = randomBytes(12).toString('hex');
  // Given a plain password, the server would run Argon2 for every request.
  const HASHED_PASSWORD = createHash('sha256').update(password).digest('hex');
  const options = [
    '--auth=password',
    `--bind-addr=127.0.0.1:${port}`,
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
  ];
  const server = spawn(editor.cli[0], [...editor.cli.slice(1), ...options, ...args], {
    env: { ...process.env, ...editor.env, ...env, HASHED_PASSWORD },
    detached: true,
  });
  const [address] = await outputMatching(server, /http:\/\/127\.0\.0\.1:\d+/);
  return {
    address,
    password,
    url: `${address}/?folder=${encodeURIComponent(workspace)}`,
    async stop() {
      const exited = once(server, 'exit');
      // Its own process group, which holds the extension hosts too.
      process.kill(-server.pid, 'SIGKILL');
      await exited;
    },
  };
}
