import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

export const COMMIT = 'c0ffee'.padEnd(40, '0');
const LARGE = 4096;

export async function listenOnLoopback(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return { address: `http://127.0.0.1:${server.address().port}`, stop };
}

export const filesOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

/**
 * A hub, its CDN and GitHub's raw files, on three origins. `repositories` maps names to files. `hub.intercept` may answer
 * a request itself, and `hub.sendLarge` decides how the CDN sends a file.
 */
export async function startHub(repositories) {
  const hub = { requests: [], intercept: () => false, sendLarge: (response, data) => response.end(data) };
  const fileAt = (url) => {
    const [, repository, revision, name] = /^(?:\/cached)?\/([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.+)$/.exec(url);
    const data = repositories[repository]?.[name];
    return { repository, revision, name, data: data === undefined ? undefined : Buffer.from(data) };
  };

  const cdn = await listenOnLoopback((request, response) => {
    const file = fileAt(request.url);
    hub.requests.push({ ...file, at: 'cdn', authorization: request.headers.authorization });
    // A CDN's own tag looks like a SHA-256 and is not the file's.
    hub.sendLarge(
      response.writeHead(200, { etag: `"${'e'.repeat(64)}"`, 'content-length': file.data.length }),
      file.data,
    );
  });

  const origin = await listenOnLoopback((request, response) => {
    const file = fileAt(request.url);
    const { data } = file;
    hub.requests.push({ ...file, at: 'hub', authorization: request.headers.authorization });
    if (hub.intercept(file, response, request)) return;
    if (request.url.startsWith('/cached')) return void response.end(data);
    if (!repositories[file.repository]) return void response.writeHead(401).end();

    const commit = /^[0-9a-f]{40}$/.test(file.revision) ? file.revision : COMMIT;
    if (!data) return void response.writeHead(404, { 'x-error-code': 'EntryNotFound', 'x-repo-commit': commit }).end();
    const isLarge = data.length > LARGE;
    const hash = isLarge ? createHash('sha256') : createHash('sha1').update(`blob ${data.length}\0`);
    const tag = `"${hash.update(data).digest('hex')}"`;
    const headers = isLarge
      ? { 'x-linked-etag': tag, location: cdn.address + request.url }
      : { etag: `W/${tag}`, location: `/cached${request.url}` };
    response.writeHead(isLarge ? 302 : 307, { 'x-repo-commit': commit, ...headers }).end();
  });

  const github = await listenOnLoopback(({ url, headers }, response) => {
    const file = fileAt(url.replace(/^\/[^/]+\/[^/]+/, '$&/resolve'));
    hub.requests.push({ ...file, at: 'github', authorization: headers.authorization });
    response.writeHead(file.data ? 200 : 404).end(file.data);
  });

  return Object.assign(hub, {
    env: { HF_ENDPOINT: origin.address, PROMPTSCALE_GITHUB_ENDPOINT: github.address, HF_HUB_OFFLINE: '0' },
    stop: () => [origin, cdn, github].forEach((server) => server.stop()),
  });
}
