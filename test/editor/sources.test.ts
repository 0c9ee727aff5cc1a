import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { tokensOf } from '../support/counting';
import { user } from '../support/samples';
import { openEditor } from './support/fixture';
import { label, line, pretty } from './support/texts';

const MARKDOWN = '---\nname: demo\n---\n# Rules\nBe brief.\n## Style\nPlain words only, always.\n# Tests\nRun them.\n';
const HTTP = `@text = Hi there\nPOST http://localhost/v1/chat/completions\n\n${line('{{text}}')}\n`;
const files = {
  'batch.jsonl': [line('One'), '', '{"messages": [{"role": "user"', line('Two words and some more')].join('\n'),
  'AGENTS.md': MARKDOWN,
  'calls.http': HTTP,
  'responses.json': pretty({ model: 'inkling', instructions: 'Be brief.', input: 'Hi' }),
};

it('JSON Lines: the line, the total, statistics and a bad line', async () => {
  const editor = await openEditor({ files });
  const [first, last] = [tokensOf(line('One')), tokensOf(line('Two words and some more'))];
  await editor.openWithPanel('batch.jsonl');
  await editor.expectStatus(`Line 1: ${first} of ≈${label(first + last)}`);
  await expect
    .poll(editor.panelText)
    .toContain(`Requests 2 Median ${(first + last) / 2} 95th percentile ${last} Maximum ${last}`);
  await editor.panel.getByRole('button', { name: /^Line 4/ }).click();
  await editor.expectStatus(`${last} of ≈${label(first + last)}`);
  await expect.poll(() => editor.problems()).toEqual([expect.stringMatching(/Left out of the total.*Ln 3,/)]);
});

it('a Responses body and a .http file', async () => {
  const editor = await openEditor({ files });
  await editor.open('responses.json');
  await editor.expectStatus(label(tokensOf({ system: 'Be brief.', messages: [user('Hi')] })));
  await editor.open('calls.http');
  await editor.expectStatus(label(tokensOf(line('Hi there'))));
  await expect.poll(() => editor.shown()).toMatch(/\{ ?5 tokens ?"role"/);
});

it('Markdown, by heading', async () => {
  const editor = await openEditor({ files });
  await editor.openWithPanel('AGENTS.md');
  await editor.expectStatus(label(countTokens(MARKDOWN)));
  await editor.row(`Front matter, ${countTokens('---\nname: demo\n---\n')} tokens`).waitFor();
  await editor.row(`Style, ${countTokens('## Style\nPlain words only, always.\n')} tokens`).waitFor();
  await expect.poll(() => editor.shown()).toMatch(/# Tests ?6 tokens/);
});
