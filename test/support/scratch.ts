import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const USERS_VARIABLES = /^(?:HF_|HUGGING_?FACE_|TRANSFORMERS_OFFLINE$|PROMPTSCALE_API_KEY$)/i;
/** Not an address, so a test that starts no server of its own opens no connection. */
const NOWHERE = 'nowhere';

/** Gives a run one temporary folder, and keeps it away from the user's models and token, the hub and GitHub (so the price list too). */
export function setup() {
  // The usual one on macOS is too long for the editor's sockets. There it is also a link, and on Windows a short name.
  const temporary = realpathSync.native(process.platform === 'darwin' ? '/tmp' : tmpdir());
  const root = mkdtempSync(join(temporary, 'promptscale-'));
  for (const name of Object.keys(process.env)) if (USERS_VARIABLES.test(name)) delete process.env[name];
  // No test trusts a server by these, and each Node that a test starts would take 50 ms to read them.
  delete process.env.NODE_EXTRA_CA_CERTS;
  Object.assign(process.env, {
    PROMPTSCALE_SCRATCH: root,
    PROMPTSCALE_CACHE: join(root, 'store'),
    PROMPTSCALE_GITHUB_ENDPOINT: NOWHERE,
    HF_ENDPOINT: NOWHERE,
    HF_HOME: join(root, 'huggingface'),
    HF_HUB_OFFLINE: '1',
    no_proxy: `127.0.0.1,${process.env.no_proxy ?? process.env.NO_PROXY ?? ''}`,
  });
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}

/** A new folder with these files. Its name has a space and a non-ASCII letter, as users' folders do. */
export function folderWith(files = {}, below = '') {
  const folder = mkdtempSync(join(process.env.PROMPTSCALE_SCRATCH, 'Zoë s '));
  writeFiles(join(folder, below), files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
