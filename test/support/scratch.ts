import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Gives a run one temporary folder, and keeps it away from the user's models, token and hub. */
export function setup() {
  const root = mkdtempSync(join(tmpdir(), 'promptscale-'));
  Object.assign(process.env, {
    PROMPTSCALE_SCRATCH: root,
    PROMPTSCALE_CACHE: join(root, 'store'),
    HF_HOME: join(root, 'huggingface'),
    HF_HUB_OFFLINE: '1',
  });
  for (const name of ['HF_TOKEN', 'HF_HUB_CACHE', 'HF_ENDPOINT', 'PROMPTSCALE_API_KEY']) delete process.env[name];
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}

/** A new folder with these files. Its name has a space and a non-ASCII letter, as users' folders do. */
export function folderWith(files = {}, below = '') {
  const folder = mkdtempSync(join(process.env.PROMPTSCALE_SCRATCH, 'Zoë s '));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, below, name)), { recursive: true });
    writeFileSync(join(folder, below, name), content);
  }
  return folder;
}
