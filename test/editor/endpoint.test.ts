import { expect, it } from 'vitest';
import { tinyModel } from '../support/tiny-model';
import { openEditor, openHub } from './support/fixture';

it('serves the counting API until it is stopped', async () => {
  const hub = await openHub({ 'tencent/Hy3': tinyModel() });
  const editor = await openEditor({
    files: { 'hello.txt': 'Hello' },
    env: hub.env,
    settings: { 'promptscale.endpoint.port': 0 },
  });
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
  await editor.expectStatus('');
  await expect(count('hy3', 'Hello')).rejects.toThrow();
});
