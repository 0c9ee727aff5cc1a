import { expect, it, onTestFinished } from 'vitest';
import { startHub } from '../../support/hub';
import { KEY, promptscale, serve } from '../../support/process';
import { user } from '../../support/samples';
import { folderWith } from '../../support/scratch';
import { describeShared } from '../../support/shared';
import { vocabularyRepositories } from '../../support/vocabularies';

async function hubWith(repositories) {
  const hub = await startHub(repositories);
  onTestFinished(hub.stop);
  return Object.assign(hub, { env: { ...hub.env, PROMPTSCALE_CACHE: folderWith(), HF_TOKEN: 'hf_secret' } });
}

const count = (model, env) => promptscale(['count', '--json', '--model', model, '-'], { input: 'Hello, world', env });

it.each(['cl100k_base', 'gpt-4', 'text-embedding-3-small', 'gpt-5'])('counts with %s offline', async (model) => {
  expect((await count(model)).json()[0]).toMatchObject({ tokens: 3, exact: true });
});

it('says what is missing offline', async () => {
  const { status, stdout, stderr } = await count('claude-opus-5', { PROMPTSCALE_CACHE: folderWith() });
  expect(status).toBe(2);
  expect(stdout + stderr).toMatch(/needs Claude's vocabulary for 4\.7 and later, .*HF_HUB_OFFLINE/);
});

it("downloads Gemma 3's vocabulary once for every Gemini", async () => {
  const hub = await hubWith(vocabularyRepositories(['gemma-3']));
  for (const model of ['gemini-2.5-pro', 'gemini-3.5-flash'])
    expect((await count(model, hub.env)).json()[0].tokens).toBe(3);
  expect(hub.requests.filter(({ at }) => at === 'cdn')).toHaveLength(1);
});

describeShared("Claude's vocabulary", () => {
  it('is served for every version that shares it after one download, which carries no token', async () => {
    const hub = await hubWith(vocabularyRepositories(['claude-v3']));
    const server = await serve([], hub.env);
    onTestFinished(server.stop);
    const ask = async (model) => {
      const response = await fetch(`${server.address}/v1/messages/count_tokens`, {
        method: 'POST',
        headers: { 'x-api-key': KEY, 'content-type': 'application/json' },
        body: JSON.stringify({ model, messages: [user('Hello')] }),
      });
      return [await response.json(), response.headers.get('x-promptscale-exact')];
    };
    const answers = await Promise.all(['claude-sonnet-4-5-20250929', 'claude-3-5-haiku-latest'].map(ask));
    expect(answers).toEqual(Array(2).fill([{ input_tokens: 8 }, 'false']));
    expect(hub.requests).toMatchObject([{ at: 'github', name: 'ctok/data/pieces_v3.json', authorization: undefined }]);
  });
});
