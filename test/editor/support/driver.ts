import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { installScript } from './small-extension';

const MANIFEST = {
  name: 'driver',
  activationEvents: ['*'],
  contributes: { configuration: { properties: { 'driver.user': { type: 'number' } } } },
  capabilities: { untrustedWorkspaces: { supported: true } },
};

const SOURCE = `
  const vscode = require('vscode');
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  async function until(isTrue) {
    for (const deadline = Date.now() + 60000; !isTrue(); await sleep(10))
      if (Date.now() > deadline) throw new Error('Waited in vain for ' + isTrue);
  }
  const uriOf = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
  const host = { vscode, require, sleep, until, uriOf, workers: [], product: (globalThis.product ??= {}) };
  process.on('worker', (worker) => host.workers.push(worker));
  const __name = (value) => value;
  exports.activate = () => {
    const socket = require('node:net').connect(process.env.DRIVER_PORT, '127.0.0.1').setNoDelay();
    require('node:readline').createInterface(socket).on('line', async (line) => {
      const { id, code } = JSON.parse(line);
      const outcome = await (async () => eval(code))().then((value) => ({ value }), (error) => ({ error: error.stack }));
      socket.write(JSON.stringify({ id, ...outcome }) + '\\n');
    });
  };
`;

/** A script for an extension host to load first. It sets variables, and shows the driver Promptscale's context. */
export const preloadWith = (env) => `
  Object.assign(process.env, ${JSON.stringify(env)});
  const Module = require('node:module');
  const { _load } = Module;
  const product = (globalThis.product ??= {});
  Module._load = (request, ...rest) => {
    const loaded = _load(request, ...rest);
    if (!request.includes('promptscale.promptscale-') || !loaded.activate) return loaded;
    return { ...loaded, activate: (context) => loaded.activate((product.context = context)) };
  };
`;

/** Adds a second extension, which runs the tests' functions in the extension host. */
export function installDriver(extensions) {
  installScript(extensions, MANIFEST, SOURCE);
}

/** The tests' end of the driver. An extension host with this `env` connects when it starts. */
export async function listenForDriver() {
  const waiting = new Map();
  let socket;
  let calls = 0;
  const server = createServer({ noDelay: true }, (connected) => {
    socket = connected;
    createInterface(socket)
      .on('error', () => {})
      .on('line', (line) => {
        const { id, ...outcome } = JSON.parse(line);
        waiting.get(id)(outcome);
        waiting.delete(id);
      });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  return {
    env: { DRIVER_PORT: String(server.address().port) },
    nextHost: () => once(server, 'connection', { signal: AbortSignal.timeout(120_000) }),
    async run(work, ...args) {
      const id = calls++;
      socket.write(`${JSON.stringify({ id, code: `(${work})(host, ...${JSON.stringify(args)})` })}\n`);
      const { value, error } = await new Promise((resolve) => waiting.set(id, resolve));
      if (error) throw new Error(error);
      return value;
    },
    stop() {
      socket?.destroy();
      server.close();
    },
  };
}
