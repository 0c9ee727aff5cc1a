// Run as a script, this installs the dependencies if they are missing or older than the lock file.
import { execSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';

export function install() {
  const flags = '--ignore-scripts --include=dev --global=false --location=project --no-audit --prefer-offline';
  execSync(`npm ci ${flags}`, { stdio: 'inherit' });
}

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (
  realpathSync(process.argv[1]) === import.meta.filename &&
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')
)
  install();
