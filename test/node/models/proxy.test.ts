import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { startHub } from '../../support/hub';
import { promptscale } from '../../support/process';
import { folderWith } from '../../support/scratch';
import { tinyModel } from '../../support/tiny-model';

/** Counts with a model that must be downloaded, with a proxy at hand. */
async function countWith(variablesFor) {
  const hub = await startHub({ 'acme/tiny': tinyModel() });
  const seen = [];
  const proxy = createServer(({ url, headers }, response) => {
    seen.push(url);
    if (headers['proxy-authorization']) return response.writeHead(407).end();
    get(url, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
  }).on('connect', ({ url }, client) => {
    seen.push(`tunnel to ${url}`);
    client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void [hub.stop(), proxy.close()]);

  const env = { ...hub.env, PROMPTSCALE_CACHE: folderWith(), no_proxy: undefined, NO_PROXY: undefined };
  Object.assign(env, variablesFor(`127.0.0.1:${proxy.address().port}`, hub.env.HF_ENDPOINT));
  const result = await promptscale(['count', '--json', '--model', 'acme/tiny', '-'], { input: 'Hello', env });
  return { ...result, seen, isProxied: seen.length > 0 };
}

it.each([
  ['HTTP_PROXY', (host) => ({ HTTP_PROXY: `http://${host}` }), true],
  ['all_proxy with no scheme', (host) => ({ all_proxy: host }), true],
  ['NO_PROXY', (host) => ({ HTTP_PROXY: `http://${host}`, NO_PROXY: 'example.com, 127.0.0.1' }), false],
])('follows %s, without a word about it', async (_, variablesFor, isProxied) => {
  const result = await countWith(variablesFor);
  expect(result).toMatchObject({ isProxied, status: 0, stderr: 'Downloading tiny…\n' });
  expect(result.json()[0].tokens).toBe(5);
});

it('asks HTTPS_PROXY for a tunnel to an HTTPS hub, and names its refusal without asking again', async () => {
  const { seen, stdout, stderr } = await countWith((host, hub) => ({
    HTTPS_PROXY: host,
    HF_ENDPOINT: hub.replace('http', 'https'),
  }));
  expect(seen).toEqual([expect.stringMatching(/^tunnel to 127\.0\.0\.1:/)]);
  expect(stdout + stderr).toContain('403');
});

it('gives a proxy a wrong password only once', async () => {
  const { seen, stdout, stderr } = await countWith((host) => ({ HTTP_PROXY: `http://me:wrong@${host}` }));
  expect(seen).toHaveLength(1);
  expect(stdout + stderr).toContain('407');
});

it('names a proxy that it cannot use, but not its password', async () => {
  const { status, stdout, stderr } = await countWith((host) => ({ HTTP_PROXY: `socks5://me:secret@${host}` }));
  expect(status).toBe(2);
  expect(stdout + stderr).toContain('HTTP_PROXY is not the address of an HTTP proxy');
  expect(stdout + stderr).not.toContain('secret');
});
