import { expect, it } from 'vitest';
import { promptOf, tokensOf } from '../support/counting';
import { openEditor } from './support/fixture';
import { label, line } from './support/texts';

const files = {
  'small.json': line('Hello'),
};

it('shows the prompt beside the request, live and read-only', async () => {
  const editor = await openEditor({ files, settings: { '[promptscale-prompt]': { 'editor.wordWrap': 'off' } } });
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
