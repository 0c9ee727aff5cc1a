// A store as version 0.1 wrote it: no list of the files asked for, and tables of the first kind.
import { createHash } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { COMMIT, startHub } from '../../support/hub';
import { promptscale } from '../../support/process';
import { tool, user } from '../../support/samples';
import { folderWith } from '../../support/scratch';
import { tinyModel } from '../../support/tiny-model';

const TOOL_TEMPLATE = 'additional_chat_templates/tool_use.jinja';
const PLAIN = { model: 'acme/tiny', messages: [user('Hello')] };
const WITH_TOOLS = { ...PLAIN, tools: [tool('ping')] };

function firstStore(files) {
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  const described = Object.entries(files).map(([name, text]) => [
    name,
    { size: Buffer.byteLength(text), sha256: sha256(text) },
  ]);
  const manifest = { repository: 'acme/tiny', revision: 'main', commit: COMMIT, fromMain: false };
  const all = { ...files, 'manifest.json': JSON.stringify({ ...manifest, files: Object.fromEntries(described) }) };
  return folderWith({
    ...Object.fromEntries(Object.entries(all).map(([name, text]) => [`v1/models/acme--tiny@main/${name}`, text])),
    [`v1/compiled/${sha256(sha256(files['tokenizer.json'])).slice(0, 32)}.1.bin`]: 'older tables',
  });
}

async function count(body, store, env = {}) {
  const cwd = folderWith({ 'a.json': JSON.stringify(body) });
  const { stdout } = await promptscale(['count', '--json', 'a.json'], {
    cwd,
    env: { ...env, PROMPTSCALE_CACHE: store },
  });
  const { tokens, exact } = JSON.parse(stdout);
  return [tokens, exact];
}

async function hubWith(files) {
  const hub = await startHub({ 'acme/tiny': files });
  onTestFinished(hub.stop);
  return hub;
}

it('counts offline, and is not exact only where a file that it never asked for may matter', async () => {
  const store = firstStore(tinyModel());
  expect(await count(PLAIN, store)).toEqual([7, true]);
  expect(await count(WITH_TOOLS, store)).toEqual([7, false]);
});

it('counts when the hub fails, and gains the newer files at its own commit when it answers', async () => {
  const store = firstStore(tinyModel());
  const hub = await hubWith({ ...tinyModel(), [TOOL_TEMPLATE]: 'tools:{{ messages[0].content }}' });
  hub.intercept = (_, response) => response.writeHead(500).end();
  expect(await count(WITH_TOOLS, store, hub.env)).toEqual([7, false]);

  hub.intercept = () => false;
  expect(await count(WITH_TOOLS, store, hub.env)).toEqual([11, true]);
  expect(hub.requests.filter(({ revision, name }) => revision !== COMMIT || name === 'tokenizer.json')).toEqual([]);

  hub.requests.length = 0;
  expect(await count(PLAIN, store, hub.env)).toEqual([7, true]);
  expect(hub.requests).toEqual([]);
  expect(await count(WITH_TOOLS, store)).toEqual([11, true]);
});

it('downloads again a vocabulary that it had stored cut short', async () => {
  const store = firstStore({ ...tinyModel(), 'tokenizer.json': tinyModel()['tokenizer.json'].slice(0, 500) });
  const hub = await hubWith(tinyModel());
  expect(await count(PLAIN, store, hub.env)).toEqual([7, true]);
});
