// `npm start`: opens an editor with the packaged extension, on a copy of the examples.
import { spawn } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../test/support/paths';
import { prepareProfile, startCodeServer } from '../test/editor/support/launch';
import { findEditor, findOnPath } from '../test/editor/support/provision';

async function start() {
  const home = join(ROOT, '.vscode-test');
  const examples = join(home, 'examples');
  const example = join(examples, 'agent-request.json');
  cpSync(join(ROOT, 'media', 'examples'), examples, { recursive: true, force: false });

  const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const code = hasDisplay && findOnPath(process.platform === 'win32' ? 'code.cmd' : 'code');
  const editor = code ? { desktop: code, cli: [code], env: {} } : await findEditor();
  const args = [...prepareProfile(editor, home), '--disable-workspace-trust'];

  if (editor.desktop) {
    const shell = editor.desktop.endsWith('.cmd');
    const [command, ...rest] = [editor.desktop, ...args, examples, example].map((arg) => (shell ? `"${arg}"` : arg));
    spawn(command, rest, { stdio: 'inherit', shell });
    return;
  }
  const server = await startCodeServer(editor, args, examples);
  const payload = JSON.stringify([['openFile', `vscode-remote://${new URL(server.url).host}${example}`]]);
  console.log(
    `\nPromptscale is running. Open this address, and press Ctrl+C here to stop:\n\n${server.url}&payload=${encodeURIComponent(payload)}\n`,
  );
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, server.stop);
}

void start();
