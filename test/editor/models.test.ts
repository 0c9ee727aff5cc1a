import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { tokensOf } from '../support/counting';
import { filesOf, listenOnLoopback, startHub } from '../support/hub';
import { conformanceLines, readConformance, sharedModel } from '../support/paths';
import { tool, user } from '../support/samples';
import { folderWith } from '../support/scratch';
import { describeShared } from '../support/shared';
import { tinyModel } from '../support/tiny-model';
import { openWorkbench } from './support/workbench';

const request = (more) => JSON.stringify({ ...more, messages: [user('Hello')] });
const INKLING = `${tokensOf(request())} tokens · Inkling`;

/** Makes the CDN stop halfway through a file, until the returned function is called. */
function pauseHalfway(hub) {
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  hub.sendLarge = (response, data) => {
    response.write(data.subarray(0, data.length >> 1));
    void resumed.then(() => response.end(data.subarray(data.length >> 1)));
  };
  return resume;
}

describeShared('DeepSeek V4 Flash from a hub', () => {
  it('is downloaded with progress, and counts again after a restart with the hub stopped', async () => {
    const hub = await startHub({ 'deepseek-ai/DeepSeek-V4-Flash-0731': filesOf(sharedModel('deepseek-v4')) });
    const { tokens } = conformanceLines('expected/deepseek-v4.jsonl').find(
      (line) => line.request === 'chat-tool-round',
    );
    const files = { 'hello.txt': 'Hello, world', 'request.json': readConformance('requests', 'chat-tool-round.json') };
    const editor = await openWorkbench({ files, env: hub.env });
    try {
      const resume = pauseHalfway(hub);
      await editor.open('hello.txt');
      await editor.item.getByText('Inkling').click();
      await editor.pick('DeepSeek V4 Flash');
      await expect.poll(editor.notifications).toContain('Downloading DeepSeek V4 Flash: tokenizer.json, 3.2 of 6.4 MB');
      await expect.poll(editor.status).toBe('Downloading DeepSeek V4 Flash');
      resume();
      await expect.poll(editor.status).toBe('3 tokens · DeepSeek V4 Flash');

      hub.stop();
      await editor.restart();
      await editor.open('hello.txt');
      await expect.poll(editor.status).toBe('3 tokens · DeepSeek V4 Flash');
      await editor.open('request.json');
      await expect.poll(editor.status).toBe(`${tokens} tokens · DeepSeek V4 Flash`);
    } finally {
      hub.stop();
      await editor.stop();
    }
  });
});

describe('models, the endpoint and a provider', () => {
  let editor, hub;
  const expectStatus = (text) => expect.poll(editor.status).toBe(text);

  beforeAll(async () => {
    hub = await startHub({
      'tencent/Hy3': tinyModel(),
      'zai-org/GLM-5.2': tinyModel(),
      'acme/tiny': tinyModel('<{{ messages[0].content }}>>'),
    });
    const files = {
      'plain.json': request(),
      'hy3.json': request({ model: 'hy3' }),
      'glm.json': request({ model: 'GLM-5.2' }),
      'stranger.json': request({ model: 'acme/tiny' }),
      'claude.json': request({ model: 'claude-x', max_tokens: 9, system: 'Be brief.' }),
      'chat.json': request({ model: 'gpt-x', tools: [tool('ping')] }),
    };
    editor = await openWorkbench({ files, env: hub.env, settings: { 'promptscale.endpoint.port': 0 } });
  });
  afterEach(() => editor.reset());
  afterAll(async () => {
    hub?.stop();
    await editor?.stop();
  });

  async function selectModel(name) {
    await editor.command('Promptscale: Select Model');
    await editor.pick(name);
  }

  it('follows the model that a request names, until another is picked for it', async () => {
    await editor.open('hy3.json');
    await expectStatus('7 tokens · Hy3');
    await editor.item.click();
    await editor.picks.filter({ hasText: /Hy3.*7 tokens · 262,144 context/ }).waitFor();
    await editor.picks.filter({ hasText: /Kimi K3.*download/ }).waitFor();
    await editor.pick('Inkling');
    await expectStatus(INKLING);
    await selectModel('Use the model that the request names');
    await expectStatus('7 tokens · Hy3');
  });

  it('lets the chosen model stand in when a download is cancelled, with a link to try again', async () => {
    const resume = pauseHalfway(hub);
    await editor.open('glm.json');
    await editor.page.locator('.notification-list-item').getByRole('button', { name: 'Cancel' }).click();
    await expectStatus(`≈${INKLING}`);
    resume();
    await (await editor.tooltip()).getByRole('link', { name: 'Download' }).click();
    await expectStatus('7 tokens · GLM-5.2');
  });

  it('downloads a repository outside the catalogue only when the user adds it', async () => {
    await editor.open('stranger.json');
    await expectStatus(`≈${INKLING}`);
    expect(hub.requests.filter(({ repository }) => repository === 'acme/tiny')).toEqual([]);

    await selectModel('Add a Hugging Face repository');
    await editor.page.getByPlaceholder('org/name').waitFor();
    await editor.answer('acme/tini');
    await expect.poll(editor.notifications).toContain('acme/tini was not found on the hub');
    await selectModel('Add a Hugging Face repository');
    await editor.page.getByPlaceholder('org/name').waitFor();
    await editor.answer('acme/tiny');
    await expectStatus('8 tokens · tiny');

    await editor.command('Promptscale: Remove Downloaded Models');
    await editor.pick('tiny');
    await editor.press('Enter');
    await expectStatus('Not counted');
    await selectModel('Inkling');
    await expectStatus(INKLING);
  });

  it("recounts when a local folder's template changes, and shows what it refuses or drops", async () => {
    const folder = join(
      folderWith(Object.fromEntries(Object.entries(tinyModel()).map(([name, text]) => [`mine/${name}`, text]))),
      'mine',
    );
    await editor.open('plain.json');
    await selectModel('Add a local folder');
    await editor.page.getByText('Add a Local Model').waitFor();
    await editor.quickInput(`${folder}/`);
    await editor.picks.filter({ hasText: '..' }).waitFor();
    await editor.page.waitForTimeout(1000);
    await editor.page.getByRole('button', { name: 'Add Model' }).click();
    await expectStatus('7 tokens · mine');

    // The watcher starts a moment after the folder is added, so the file is written until it is seen.
    const statusWith = (template) => () => {
      writeFileSync(join(folder, 'chat_template.jinja'), template);
      return editor.page.waitForTimeout(1000).then(editor.status);
    };
    await expect.poll(statusWith('{{ bos_token }}!')).toBe('2 tokens · mine');
    await expect.poll(() => editor.problems()).toEqual([expect.stringContaining('leaves this user message out')]);
    await expect.poll(statusWith('{{ raise_exception("No users") }}')).toBe('Not counted');
    await expect
      .poll(() => editor.problems())
      .toEqual([expect.stringContaining('refuses this conversation: No users')]);
    await selectModel('Inkling');
    await expectStatus(INKLING);
  });

  it('serves the counting API until it is stopped', async () => {
    const copied = async (what, form) => {
      await editor.command(`Promptscale: Copy Counting API ${what}`);
      const read = () => editor.page.evaluate(() => navigator.clipboard.readText());
      await expect.poll(read).toMatch(form);
      return read();
    };
    await editor.command('Promptscale: Start Counting API');
    await editor.item.locator('.codicon-radio-tower').waitFor();
    const [address, key] = [await copied('Address', /^http:\/\/127\.0\.0\.1:\d+$/), await copied('Key', /^ps-/)];
    const count = (model, text) =>
      fetch(`${address}/v1/tokenize`, {
        method: 'POST',
        headers: { 'x-api-key': key, 'content-type': 'application/json' },
        body: JSON.stringify({ model, text }),
      }).then((response) => response.json());
    expect(await count('hy3-w8a16', 'Hello')).toEqual({ model: 'Hy3-W8A16', tokens: 5 });
    expect(await count('hy3-w8a16', 'Hello'.repeat(100_000))).toMatchObject({ tokens: 500_000 });

    await editor.command('Promptscale: Stop Counting API');
    await expectStatus('');
    await expect(count('hy3', 'Hello')).rejects.toThrow();
  });

  it('checks a request with a provider, after naming the host', async () => {
    const received = [];
    const provider = await listenOnLoopback(async (incoming, response) => {
      received.push({
        key: incoming.headers['x-api-key'],
        body: JSON.parse(Buffer.concat(await incoming.toArray()).toString()),
      });
      response.end('{"input_tokens": 14}');
    });
    try {
      // A workspace's address must not be used.
      editor.setSettings({ 'promptscale.provider.url': `${provider.address}/workspace/v1/tokenize` });
      await editor.open('claude.json');
      await editor.command('Promptscale: Check with Provider');
      await editor.page.getByText('Provider: Address').waitFor();
      await editor.answer(`${provider.address}/v1/messages/count_tokens`);
      await editor.page.getByText('Provider: Key').waitFor();
      await editor.answer('secret');
      await editor.page.getByText(`Send this request to ${new URL(provider.address).host}?`).waitFor();
      expect(received).toEqual([]);
      await editor.page.getByRole('button', { name: 'Send' }).click();
      await expect.poll(editor.notifications).toMatch(/counts 14 tokens\. Promptscale counts ≈\d+ tokens with Inkling/);
      expect(received).toEqual([
        { key: 'secret', body: { model: 'claude-x', system: 'Be brief.', messages: [user('Hello')] } },
      ]);

      await editor.open('chat.json');
      await editor.command('Promptscale: Check with Provider');
      await expect.poll(editor.notifications).toContain('This is a Chat Completions body');
      expect(received).toHaveLength(1);
    } finally {
      provider.stop();
    }
  });
});

it('in Restricted Mode counts, downloads nothing unasked, and says when the port is taken', async () => {
  const hub = await startHub({ 'tencent/Hy3': tinyModel() });
  const files = { 'hy3.json': request({ model: 'hy3' }), '.vscode/settings.json': '{"promptscale.model": "GLM-5.2"}' };
  const port = Number(new URL(hub.env.HF_ENDPOINT).port);
  const editor = await openWorkbench({
    files,
    env: hub.env,
    restricted: true,
    settings: { 'promptscale.endpoint.port': port },
  });
  try {
    await editor.page.locator('.statusbar').getByText('Restricted Mode').waitFor();
    await editor.open('hy3.json');
    await expect.poll(editor.status).toBe(`≈${INKLING}`);
    expect(hub.requests).toEqual([]);
    await (await editor.tooltip()).getByRole('link', { name: 'Download' }).click();
    await expect.poll(editor.status).toBe('7 tokens · Hy3');

    await editor.command('Promptscale: Start Counting API');
    await expect.poll(editor.notifications).toContain(`Port ${port} is already in use.`);
  } finally {
    hub.stop();
    await editor.stop();
  }
});
