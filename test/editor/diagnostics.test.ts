import { expect, it } from 'vitest';
import { tokensOf } from '../support/counting';
import { image, user } from '../support/samples';
import { openEditor } from './support/fixture';
import { label, pretty, REQUEST } from './support/texts';

const files = {
  'request.json': REQUEST,
  'faulty.json': pretty({ max_tokens: 2_000_000, messages: [user([image('data:image/png;base64,AAAA')])] }),
  'mistyped.json': pretty({ messages: [user(7)] }),
};

it('diagnostics mark what is wrong, and nothing in a healthy request', async () => {
  const editor = await openEditor({ files });
  await editor.open('request.json');
  await editor.expectStatus(label(tokensOf(REQUEST)));
  expect(await editor.problems()).toEqual([]);
  await editor.open('faulty.json');
  await expect
    .poll(() => editor.problems())
    .toEqual([
      expect.stringMatching(/over the context window.*Ln 2,/),
      expect.stringMatching(/image cannot be read.*Ln 8,/),
    ]);
  await editor.open('mistyped.json');
  await editor.expectStatus('Not counted');
  await expect.poll(() => editor.problems()).toContainEqual(expect.stringMatching(/"content" must be.*Ln 5, Col 18/));
});
