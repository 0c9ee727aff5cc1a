import { expect, it } from 'vitest';
import { tokensOf } from '../support/counting';
import { firstStore } from '../support/first-store';
import { filesOf } from '../support/hub';
import { conformanceLines, readConformance, sharedModel } from '../support/paths';
import { tool, user } from '../support/samples';
import { describeShared } from '../support/shared';
import { tinyModel } from '../support/tiny-model';
import { vocabularyRepositories } from '../support/vocabularies';
import { openEditor, openHub } from './support/fixture';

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
    const hub = await openHub({ 'deepseek-ai/DeepSeek-V4-Flash-0731': filesOf(sharedModel('deepseek-v4')) });
    const { tokens } = conformanceLines('expected/deepseek-v4.jsonl').find(
      (line) => line.request === 'chat-tool-round',
    );
    const files = { 'hello.txt': 'Hello, world', 'request.json': readConformance('requests', 'chat-tool-round.json') };
    const editor = await openEditor({ files, env: hub.env });
    const resume = pauseHalfway(hub);
    await editor.open('hello.txt');
    await editor.item.getByText('Inkling').click();
    await editor.pick('DeepSeek V4 Flash');
    await expect.poll(editor.notifications).toContain('Downloading DeepSeek V4 Flash: tokenizer.json, 3.2 of 6.4 MB');
    await expect.poll(editor.status).toBe('Downloading DeepSeek V4 Flash');
    resume();
    await expect.poll(editor.status).toBe('3 tokens · DeepSeek V4 Flash');

    hub.stop();
    await editor.restartExtension();
    await editor.open('hello.txt');
    await expect.poll(editor.status).toBe('3 tokens · DeepSeek V4 Flash');
    await editor.open('request.json');
    await expect.poll(editor.status).toBe(`${tokens} tokens · DeepSeek V4 Flash`);
  });
});

describeShared('a Claude request', () => {
  const files = { 'claude.json': request({ model: 'claude-sonnet-4-5-20250929' }) };

  it('is counted and priced once its vocabulary has come, which stays away when it is removed', async () => {
    const hub = await openHub(vocabularyRepositories(['claude-v3']));
    const editor = await openEditor({ files, env: hub.env });
    await editor.open('claude.json');
    await editor.expectStatus('≈8 tokens · Claude Sonnet 4.5');
    expect(await (await editor.tooltip()).innerText()).toMatch(/200,000-token context window.*\$0\.000024/s);

    await editor.start('promptscale.removeModels');
    await editor.pick("Claude's vocabulary");
    await editor.press('Enter');
    await editor.expectStatus(`≈${INKLING}`);
    await editor.restartExtension();
    await editor.open('claude.json');
    await editor.expectStatus(`≈${INKLING}`);
    expect(hub.requests).toHaveLength(1);
  });

  it('says offline what is missing', async () => {
    const editor = await openEditor({ files });
    await editor.open('claude.json');
    await editor.expectStatus(`≈${INKLING} (download failed)`);
    expect(await (await editor.tooltip()).innerText()).toContain("needs Claude's vocabulary for 3 to 4.6");
  });
});

it('lets the chosen model stand in when a download is cancelled, with a link to try again', async () => {
  const hub = await openHub({ 'zai-org/GLM-5.2': tinyModel() });
  const editor = await openEditor({ files: { 'glm.json': request({ model: 'GLM-5.2' }) }, env: hub.env });
  const resume = pauseHalfway(hub);
  await editor.open('glm.json');
  await editor.page.locator('.notification-list-item').getByRole('button', { name: 'Cancel' }).click();
  await editor.expectStatus(`≈${INKLING}`);
  resume();
  await (await editor.tooltip()).getByRole('link', { name: 'Download' }).click();
  await editor.expectStatus('7 tokens · GLM-5.2');
});

it('fetches afresh, on Download Model, what version 0.1 had stored', async () => {
  const toolTemplate = { 'additional_chat_templates/tool_use.jinja': 'tools:{{ messages[0].content }}' };
  const hub = await openHub({ 'acme/tiny': { ...tinyModel(), ...toolTemplate } });
  const editor = await openEditor({
    files: { 'tools.json': request({ model: 'acme/tiny', tools: [tool('ping')] }) },
    env: { ...hub.env, PROMPTSCALE_CACHE: firstStore(tinyModel()) },
    settings: { 'promptscale.addedModels': ['acme/tiny'] },
  });
  await editor.open('tools.json');
  await editor.expectStatus('≈7 tokens · tiny');
  expect(hub.requests).toEqual([]);
  await editor.start('promptscale.downloadModel');
  await editor.expectStatus('11 tokens · tiny');
  await editor.start('promptscale.downloadModel');
  await expect.poll(editor.notifications).toContain('needs no download');
});

it('fetches such a model afresh also for a dataset of several models', async () => {
  const hub = await openHub({ 'acme/tiny': tinyModel() });
  const lines = ['acme/tiny', 'inkling'].map((model) =>
    JSON.stringify(JSON.parse(request({ model, tools: [tool('ping')] }))),
  );
  const editor = await openEditor({
    files: { 'mixed.jsonl': lines.join('\n') },
    env: { ...hub.env, PROMPTSCALE_CACHE: firstStore(tinyModel()) },
    settings: { 'promptscale.addedModels': ['acme/tiny'] },
  });
  await editor.open('mixed.jsonl');
  await expect.poll(editor.status).toMatch(/ of ≈\d+ tokens · 2 models/);
  await editor.start('promptscale.downloadModel');
  await expect.poll(editor.status).toMatch(/ of \d+ tokens · 2 models/);
});
