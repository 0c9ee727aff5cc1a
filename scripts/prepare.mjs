// npm runs this before it packs, also when it installs from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { install } from './install.mjs';

// With --global, npm passes that flag on to its own install in the clone. That installs none of the build's tools, and
// puts a link to the clone, which is about to be deleted, where the package should go.
const isGlobalFromGit = process.env.npm_config_global === 'true' && basename(process.cwd()).startsWith('git-clone');
const isInnerInstall = process.env._PACOTE_NO_PREPARE_ !== undefined;

if (!(isGlobalFromGit && isInnerInstall)) {
  if (!existsSync('node_modules/esbuild')) install();
  await import('../esbuild.mjs');
  if (isGlobalFromGit) unlinkClone();
}

function unlinkClone() {
  const target = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'promptscale');
  const isLink = lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(target) !== realpathSync('.')) return;
  unlinkSync(target);
  mkdirSync(target);
}
