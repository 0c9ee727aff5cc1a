// Installs the dependencies if they are absent or, without --if-absent, older than the lock file.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isNeeded = process.argv.includes('--if-absent')
  ? changedAt('node_modules/esbuild') === 0
  : changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json');

// A global install from a git URL passes its own settings on to the build, which needs its tools here.
if (isNeeded) execSync('npm ci --ignore-scripts --include=dev --global=false --location=project', { stdio: 'inherit' });
