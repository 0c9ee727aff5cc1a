import { expect, it } from 'vitest';
import { promptOf, tokensOf } from '../support/counting';
import { openEditor } from './support/fixture';
import { label, line } from './support/texts';

const files = {
  'small.json': line('Hello'),
  'other.txt': 'Other',
};
const settings = { '[promptscale-prompt]': { 'editor.wordWrap': 'off' } };

it('shows the prompt beside the request, live and read-only', async () => {
  const editor = await openEditor({ files, settings });
  await editor.open('small.json');
  await editor.command('Promptscale: Show Prompt');
  await expect.poll(() => editor.shown(1)).toBe(promptOf(line('Hello')));
  await editor.goTo(1, line('Hello').indexOf('Hello') + 1);
  await editor.type('Oh ');
  await expect.poll(() => editor.shown(1)).toBe(promptOf(line('Oh Hello')));
  await editor.focusGroup(1);
  await editor.page.locator('.statusbar').getByText('Laid-out Prompt').waitFor();
  await editor.type('x');
  await editor.page.getByText('Cannot edit in read-only editor').first().waitFor();
  await editor.expectStatus(label(tokensOf(line('Oh Hello'))));
});

it('opens once, and comes back with its request', async () => {
  const editor = await openEditor({ files, settings });
  await editor.open('small.json');
  await editor.command('Promptscale: Show Prompt');
  await expect.poll(() => editor.shown(1)).toBe(promptOf(line('Hello')));
  await editor.focusGroup(1);
  await editor.command('Promptscale: Show Prompt');
  await editor.expectStatus(label(tokensOf(line('Hello'))));

  await editor.focusGroup(0);
  await editor.open('other.txt');
  await editor.tab(/small\.json$/).click({ button: 'middle' });
  await expect.poll(() => editor.shown(1)).toContain('The request was closed');
  await editor.fromPalette('small.json', /^small\.json(?!\.)/);
  await expect.poll(() => editor.shown(1)).toBe(promptOf(line('Hello')));
  expect(await editor.tab('laid-out').count()).toBe(1);
});
