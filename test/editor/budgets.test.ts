import { expect, it } from 'vitest';
import { openEditor } from './support/fixture';
import { label } from './support/texts';

it('warns of a file over its budget', async () => {
  const editor = await openEditor({
    files: { 'over.budget.txt': 'one two three four five six' },
    settings: { 'promptscale.budgets': { '*.budget.txt': 6 } },
  });
  await editor.open('over.budget.txt');
  await editor.expectStatus(label(6));
  expect(await editor.item.locator('.codicon-warning').count()).toBe(0);
  await editor.type('zero ');
  await editor.item.locator('.codicon-warning').waitFor();
  await expect.poll(() => editor.problems()).toEqual([expect.stringContaining("1 over this file's budget of 6")]);
});
