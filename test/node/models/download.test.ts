import fs, { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { download } from '../../../src/node/models/download';
import { DiskLoader } from '../../../src/node/models/loader';
import { openRegistry, resolveModel } from '../../../src/node/models/resolve';
import { Store } from '../../../src/node/models/store';
import { COMMIT, startHub } from '../../support/hub';
import { DIST } from '../../support/paths';
import { folderWith } from '../../support/scratch';
import { tinyModel } from '../../support/tiny-model';

function fillDisk() {
  const write = fs.writeFileSync;
  const writes = vi.spyOn(fs, 'writeFileSync').mockImplementation((path, data) => {
    write(path, data.slice(0, 10));
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  });
  syncBuiltinESMExports();
  onTestFinished(() => (writes.mockRestore(), syncBuiltinESMExports()));
}

const registry = openRegistry();
const [pinned, other] = [resolveModel('hy3', registry), resolveModel('acme/tiny', registry)];
let hub, store;

beforeEach(async () => {
  hub = await startHub({
    'tencent/Hy3': tinyModel(),
    'acme/tiny': tinyModel(''),
    'acme/weights': { 'config.json': '{}' },
    'unsloth/gemma-3-27b-it': { 'tokenizer.json': '{}' },
  });
  for (const [name, value] of Object.entries(hub.env)) vi.stubEnv(name, value);
  store = new Store(folderWith());
});
afterEach(() => {
  hub.stop();
  vi.unstubAllEnvs();
});

const load = (entry) => new DiskLoader(store, DIST).load(entry);
const storedFiles = () =>
  readdirSync(store.path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
const answerWith = (status, headers) => (hub.intercept = (_, response) => response.writeHead(status, headers).end());

async function expectFailure(entry, message, options = {}) {
  await expect(download(entry, store, { waits: [0, 0], ...options })).rejects.toThrow(message);
  expect(storedFiles()).toEqual([]);
  expect(load(entry)).toBeUndefined();
}

it('fetches every file at one commit, passes over missing ones, and then needs no hub', async () => {
  const progress = [];
  const size = Buffer.byteLength(tinyModel()['tokenizer.json']);
  await download(other, store, { onProgress: (step) => progress.push(step) });
  const later = hub.requests.filter(({ name }) => name !== 'tokenizer_config.json');
  expect(new Set(later.map(({ revision }) => revision))).toEqual(new Set([COMMIT]));
  expect(progress.at(-1)).toEqual({ file: 'tokenizer.json', received: size, total: size });
  hub.stop();
  expect(load(other).tokenizer.count('Hello')).toBe(5);
});

it('sends the token to the hub and never to its CDN', async () => {
  vi.stubEnv('HF_HOME', folderWith({ token: 'hf_secret\n' }));
  await download(pinned, store);
  expect(new Set(hub.requests.map(({ at, authorization }) => `${at} ${authorization}`))).toEqual(
    new Set(['hub Bearer hf_secret', 'cdn undefined']),
  );
});

it('falls back to main when the pinned revision is gone, and says so', async () => {
  hub.intercept = ({ revision }, response) =>
    revision === pinned.source.revision && response.writeHead(404, { 'x-error-code': 'RevisionNotFound' }).end();
  await download(pinned, store);
  expect(load(pinned).notes[0]).toContain('files of main were used');
});

it('follows a renamed repository', async () => {
  hub.intercept = ({ repository }, response, { url }) =>
    repository === 'acme/old' && response.writeHead(307, { location: url.replace('old', 'tiny') }).end();
  await download(resolveModel('acme/old', registry), store);
  expect(load(resolveModel('acme/old', registry)).tokenizer.count('Hi')).toBe(2);
});

it('waits out a short rate limit', async () => {
  hub.intercept = (_, response) =>
    hub.requests.length === 1 && response.writeHead(429, { ratelimit: '"resolvers";r=0;t=1' }).end();
  const waits = [];
  await download(pinned, store, { onProgress: ({ waiting }) => waiting && waits.push(waiting) });
  expect([waits, load(pinned).tokenizer.count('Hi')]).toEqual([[1], 2]);
});

it.each([
  ['a 503', (response) => response.writeHead(503).end()],
  ['a connection that is cut at once', (response) => response.destroy()],
  ['one that is cut halfway', (response) => response.writeHead(200).write('{"a', () => response.destroy())],
])('tries again after %s', async (_, fail) => {
  hub.intercept = (_, response) => hub.requests.length === 1 && (fail(response), true);
  await download(pinned, store, { waits: [0] });
  expect(load(pinned).tokenizer.count('Hi')).toBe(2);
});

it.each([429, 503])('waits as long as the Retry-After of a %i says', async (status) => {
  hub.intercept = (_, response) =>
    hub.requests.length === 1 && response.writeHead(status, { 'retry-after': '1' }).end();
  const waits = [];
  await download(pinned, store, { onProgress: ({ waiting }) => waiting && waits.push(waiting) });
  expect(waits).toEqual([1]);
});

describe('a mirror that sends no tag, length or error code', () => {
  /** `cut` says how much of a file to send. */
  const mirror = (cut) =>
    (hub.intercept = ({ name, data }, response) =>
      data
        ? response.socket.end(`HTTP/1.0 200 OK\r\n\r\n${data.subarray(0, cut(name))}`)
        : response.writeHead(404).end());

  it('serves, even if it cuts a template once', async () => {
    let cuts = 1;
    mirror((name) => (name === 'chat_template.jinja' && cuts-- > 0 ? 10 : undefined));
    await download(pinned, store);
    expect(
      readFileSync(
        storedFiles().find((path) => path.endsWith('.jinja')),
        'utf8',
      ),
    ).toBe(tinyModel()['chat_template.jinja']);
  });

  it('has a cut vocabulary refused', () => {
    mirror((name) => (name === 'tokenizer.json' ? 1000 : undefined));
    return expectFailure(pinned, /tokenizer\.json .* cut short/);
  });

  it.each([
    ['version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
    ['<!DOCTYPE html><title>Sign in</title>', /A web page/],
  ])('has %j refused', (text, message) => {
    hub.intercept = (_, response) => response.end(text);
    return expectFailure(pinned, message);
  });
});

it.each(['HF_TOKEN', 'HUGGING_FACE_HUB_TOKEN', 'HF_TOKEN_PATH'])('calls a wrong token from %s wrong', async (name) => {
  vi.stubEnv(process.platform === 'win32' ? 'USERPROFILE' : 'HOME', folderWith({ key: 'hf_bad' }));
  vi.stubEnv(name, name === 'HF_TOKEN_PATH' ? '~/key' : 'hf_bad');
  answerWith(401, { 'x-error-message': 'Invalid credentials in Authorization header' });
  await expectFailure(pinned, /The hub token in .*(?:TOKEN|key) is wrong or has expired/);
  expect(hub.requests.map(({ authorization }) => authorization)).toEqual(['Bearer hf_bad']);
});

it('lets two windows fetch the same model at once', async () => {
  await Promise.all([download(pinned, store), download(pinned, new Store(store.path))]);
  expect([store.list().length, storedFiles().length]).toEqual([1, 4]);
});

describe('a failure names its cause and leaves nothing behind', () => {
  it.each([
    [401, { 'x-error-code': 'GatedRepo' }, /is gated\. Accept its terms/],
    [403, { 'x-error-code': 'GatedRepo' }, /is gated/],
    [404, { 'x-error-code': 'RepoNotFound' }, /not found on the hub\. Check the spelling/],
    [401, {}, /not found on the hub/],
    [404, { 'x-error-code': 'RevisionNotFound' }, /has no revision main/],
    [429, { ratelimit: '"resolvers";r=0;t=240' }, /rate limit.*240 seconds/],
    [500, {}, /answered 500/],
  ])('%i %j', async (status, headers, message) => {
    answerWith(status, headers);
    await expectFailure(pinned, message);
  });

  it('no vocabulary', () => expectFailure(resolveModel('acme/weights', registry), /neither tokenizer\.json nor/));

  it('offline', () => {
    hub.stop();
    return expectFailure(pinned, /Cannot reach .* \([a-z ]+ connection[a-z ]*\).* offline/);
  });

  it.each(['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'])('%s', async (name) => {
    vi.stubEnv(name, '1');
    await expectFailure(pinned, name);
    expect(hub.requests).toEqual([]);
  });

  it('a wrong SHA-256', () => {
    hub.sendLarge = (response, data) => response.end(Buffer.from(data).fill('x', 9, 10));
    return expectFailure(pinned, /tokenizer\.json .* does not match the hub's hash/);
  });

  it('a vocabulary that differs from its pinned hash', () =>
    expectFailure(resolveModel('gemini-2.5-pro', registry), 'does not match its pinned hash'));

  it('a wrong git hash', () => {
    hub.intercept = (_, response, { url }) => url.startsWith('/cached') && response.end('{}');
    return expectFailure(pinned, /tokenizer_config\.json .* does not match/);
  });

  it('a cut connection', () => {
    hub.sendLarge = (response, data) => response.write(data.subarray(0, 1000), () => response.destroy());
    return expectFailure(pinned, /connection was cut .* \(the server or a proxy closed the connection\)/);
  });

  it('a cancelled download', () => {
    const cancel = new AbortController();
    hub.sendLarge = (response, data) => response.write(data.subarray(0, 1000));
    return expectFailure(pinned, /aborted/, {
      signal: cancel.signal,
      onProgress: ({ file }) => file === 'tokenizer.json' && cancel.abort(),
    });
  });

  it('a full disk', () => {
    fillDisk();
    return expectFailure(pinned, /the disk is full.*PROMPTSCALE_CACHE/);
  });
});

describe('the store', () => {
  const fileNamed = (ending) => storedFiles().find((path) => path.endsWith(ending));
  const flipByte = (path) =>
    writeFileSync(
      path,
      readFileSync(path).map((byte, at) => (at === 30 ? byte ^ 1 : byte)),
    );

  it('compiles again when its tables are damaged', async () => {
    await download(pinned, store);
    load(pinned);
    const tables = readFileSync(fileNamed('.bin'));
    flipByte(fileNamed('.bin'));
    expect(load(pinned).tokenizer.count('Hello')).toBe(5);
    expect(readFileSync(fileNamed('.bin')).equals(tables)).toBe(true);
  });

  it.each([
    ['tokenizer.json', flipByte],
    ['tokenizer.json', (path) => truncateSync(path, 100)],
    ['chat_template.jinja', flipByte],
    ['manifest.json', (path) => truncateSync(path, 100)],
  ])('treats a model with a damaged %s as absent, and mends it by a download', async (name, damage) => {
    await download(pinned, store);
    damage(fileNamed(name));
    expect(load(pinned)).toBeUndefined();
    await download(pinned, store);
    expect(load(pinned).tokenizer.count('Hello')).toBe(5);
  });

  it('is not needed to count with a local folder', () => {
    const entry = resolveModel(folderWith(tinyModel()));
    store = new Store(join(folderWith({ file: '' }), 'file', 'store'));
    expect(load(entry).tokenizer.count('Hello')).toBe(5);
  });

  it('replaces the tables of a local tokenizer with each save', () => {
    const folder = folderWith(tinyModel());
    for (const content of ['ab', 'abc', 'abcd']) {
      writeFileSync(join(folder, 'tokenizer.json'), tinyModel('', { added_tokens: [{ content }] })['tokenizer.json']);
      expect(load(resolveModel(folder)).tokenizer.count('abcd')).toBe(5 - content.length);
    }
    expect(storedFiles()).toHaveLength(1);
  });

  it.each([
    { 'v1/models/acme--tiny@main/manifest.json': '{"files":{}}' },
    { 'v1/models/acme--tiny@main/manifest.json': 'null' },
    { 'v1/models': 'not a folder' },
  ])('holds nothing when it is %j', (files) => {
    store = new Store(folderWith(files));
    expect([store.list(), load(other)]).toEqual([[], undefined]);
  });

  it('remembers a removal until the model is downloaded again', async () => {
    await download(pinned, store);
    store.remove([pinned.source]);
    expect([load(pinned), new Store(store.path).wasRemoved(pinned.source)]).toEqual([undefined, true]);
    await download(pinned, store);
    expect(store.wasRemoved(pinned.source)).toBe(false);
  });
});

describe("the hub client's cache", () => {
  const cacheWith = (files) =>
    vi.stubEnv('HF_HUB_CACHE', folderWith(files, `models--tencent--Hy3/snapshots/${pinned.source.revision}`));

  it('is read in place of a download', () => {
    cacheWith(tinyModel());
    expect(load(pinned).tokenizer.count('Hello')).toBe(5);
  });

  it('is passed over when the template was never fetched into it', () => {
    cacheWith(tinyModel(''));
    expect(load(pinned)).toBeUndefined();
  });
});
