import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { load, open, promptOf, tokensOf } from '../support/counting';
import { AGENT_REQUEST, image, user } from '../support/samples';
import { clean, openWorkbench } from './support/workbench';

const HOSTILE = '<img src=x onerror=alert(1)> [x](command:workbench.action.reloadWindow) $(zap) **b**';
const pretty = (body) => JSON.stringify(body, null, 2);
const label = (tokens) => `${tokens.toLocaleString('en-US')} tokens · Inkling`;
const line = (text) => JSON.stringify({ messages: [user(text)] });

const REQUEST = pretty(AGENT_REQUEST);
const MANY = pretty({ messages: Array.from({ length: 300 }, (_, index) => user(`Message number ${index}`)) });
const MARKDOWN = '---\nname: demo\n---\n# Rules\nBe brief.\n## Style\nPlain words only, always.\n# Tests\nRun them.\n';
const HTTP = `@text = Hi there\nPOST http://localhost/v1/chat/completions\n\n${line('{{text}}')}\n`;
const lineOf = (text, needle) => text.slice(0, text.indexOf(needle)).split('\n').length;

const FILES = {
  'hello.txt': 'Hello, world',
  'lines.txt': 'one two\nthree four\nfive six\n',
  'emoji.txt': 'one two 𰻞 three',
  'skipped.log': 'Not counted',
  'cells.ipynb': pretty({
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {},
    cells: [{ cell_type: 'code', metadata: {}, outputs: [], source: ['print(1)'] }],
  }),
  'package.json': pretty({ name: 'demo', messages: { hello: 'Hi' } }),
  'small.json': line('Hello'),
  'request.json': REQUEST,
  'many.json': MANY,
  'hostile.json': pretty({
    model: HOSTILE,
    messages: [user([{ type: 'text', text: HOSTILE }, { type: HOSTILE }])],
    tools: [{ name: HOSTILE }],
  }),
  'faulty.json': pretty({ max_tokens: 2_000_000, messages: [user([image('data:image/png;base64,AAAA')])] }),
  'mistyped.json': pretty({ messages: [user(7)] }),
  'batch.jsonl': [line('One'), '', '{"messages": [{"role": "user"', line('Two words and some more')].join('\n'),
  'AGENTS.md': MARKDOWN,
  'calls.http': HTTP,
  'responses.json': pretty({ model: 'inkling', instructions: 'Be brief.', input: 'Hi' }),
  'over.budget.txt': 'one two three four five six',
  'huge.txt': 'word '.repeat(11_000_000),
  'prompts/.gitignore': 'ignored.txt\n',
  'prompts/ignored.txt': 'Never counted',
  'prompts/light.txt': 'One',
  'prompts/heavy.txt': 'One two three four five six seven eight nine ten',
  'prompts/picture.bin': Buffer.from([0, 1, 2]),
  'prompts/latin.txt': Buffer.from('caf\xe9 noir', 'latin1'),
};

let editor;
beforeAll(async () => {
  const settings = {
    'promptscale.files': ['**', '!*.log'],
    '[promptscale-prompt]': { 'editor.wordWrap': 'off' },
    'promptscale.budgets': { '*.budget.txt': 6 },
    'promptscale.modelDetails': { inkling: { inputPrice: 2 } },
  };
  editor = await openWorkbench({ files: FILES, settings });
});
afterEach(() => editor.reset());
afterAll(() => editor?.stop());

const expectStatus = (text) => expect.poll(editor.status).toBe(text);
const row = (name) => editor.panel.getByRole('treeitem', { name });
const panelText = async () => clean(await editor.panel.locator('main').innerText());

async function openWithPanel(name) {
  await editor.open(name);
  await editor.command('Promptscale: Show Breakdown');
  await editor.panel.locator('.summary').waitFor();
}

describe('the status bar', () => {
  it('follows typing, selecting, undoing and switching files', async () => {
    await editor.open('hello.txt');
    await expectStatus(label(3));
    await editor.press('End');
    await editor.type('! More words');
    await expectStatus(label(6));
    await editor.press('Mod+Shift+ArrowLeft');
    await expectStatus(`1 of ${label(6)}`);
    for (let undone = 0; undone < 4; undone++) await editor.press('Mod+z');
    await expectStatus(label(3));

    await editor.open('package.json');
    await expectStatus(label(countTokens(FILES['package.json'])));
    await editor.open('skipped.log');
    await expectStatus('');
  });

  it('adds up all cursors, and follows a change of line ends', async () => {
    await editor.open('lines.txt');
    await editor.command('Add Cursor Below');
    await editor.press('Shift+End');
    await expectStatus(`4 of ${label(9)}`);
    await editor.type('a.\n\n\nb');
    const typed = 'a.\n\n\nb\na.\n\n\nb\nfive six\n';
    await expectStatus(label(countTokens(typed)));
    await editor.command('Change End of Line Sequence');
    await editor.pick('CRLF');
    await editor.type(' x');
    await expectStatus(label(countTokens(typed.replaceAll('b', 'b x').replaceAll('\n', '\r\n'))));
  });

  it('counts an untitled buffer, as text and as a request', async () => {
    await editor.command('File: New Untitled Text File');
    await expectStatus(label(0));
    await editor.type(line('Hi'));
    await expectStatus(label(tokensOf(line('Hi'))));
  });

  it('counts a notebook cell', async () => {
    await editor.fromPalette('cells.ipynb', 'cells.ipynb');
    await editor.page.locator('.cell-editor-container .view-line').click();
    await expectStatus(label(countTokens('print(1)')));
  });

  it('keeps the last good count while a request is broken', async () => {
    await editor.open('small.json');
    const good = label(tokensOf(line('Hello')));
    await expectStatus(good);
    await editor.goTo(1, line('Hello').indexOf('Hello') + 6);
    await editor.type('"');
    await expectStatus(`${good} (out of date)`);
    expect(await (await editor.tooltip()).innerText()).toContain('Line 1: This string is not closed');
    await editor.press('Backspace');
    await editor.type(' there');
    await expectStatus(label(tokensOf(line('Hello there'))));
  });

  it('gets its count back after the worker is ended', async () => {
    await editor.open('hello.txt');
    await expectStatus(label(3));
    await editor.command('Promptscale: Restart Counter');
    await editor.goTo(1);
    await editor.type('Oh ');
    await expectStatus(label(4));
  });

  it('says when a file is too large', async () => {
    await editor.open('huge.txt');
    await expectStatus('Too large to count');
  });

  it('warns of a file over its budget', async () => {
    await editor.open('over.budget.txt');
    await expectStatus(label(6));
    expect(await editor.item.locator('.codicon-warning').count()).toBe(0);
    await editor.type('zero ');
    await editor.item.locator('.codicon-warning').waitFor();
    await expect.poll(() => editor.problems()).toEqual([expect.stringContaining("1 over this file's budget of 6")]);
  });
});

describe('the breakdown', () => {
  it('opens from the title bar and from the tooltip', async () => {
    await editor.open('request.json');
    await editor.page.locator('.editor-actions [aria-label^="Show Breakdown"]').click();
    await expect.poll(panelText).toContain(`${tokensOf(REQUEST).toLocaleString('en-US')} tokens Inkling`);
    await editor.reset();
    await editor.open('request.json');
    await expectStatus(label(tokensOf(REQUEST)));
    await (await editor.tooltip()).getByText('Show Breakdown').click();
    await expect.poll(panelText).toMatch(/of the 1,048,576-token context window · \$0\.002\d as input/);
  });

  it('shows every part, selects its source and marks the row of the cursor', async () => {
    await openWithPanel('request.json');
    await row(/^1024 × 768, 1,036 tokens.*37 × 28 patches/).waitFor();
    await row(/^files, .*MCP server/).click();
    await row(/^mcp__files__write/).waitFor();

    const result = open(REQUEST).treeAt(0).children[1].children[2];
    await row(/^result of get_weather/).click();
    await expect.poll(editor.status).toMatch(new RegExp(`^${result.tokens} of `));
    await editor.press('ArrowUp');
    await editor.press('ArrowRight');
    await row(/^call to get_weather/).waitFor();
    await editor.press('Enter');
    await expect.poll(() => row(/^assistant/).getAttribute('aria-selected')).toBe('true');

    await editor.focusGroup(0);
    await editor.goTo(lineOf(REQUEST, 'concise'), 20);
    await expect.poll(() => row(/^system/).getAttribute('aria-selected')).toBe('true');

    await editor.panel.getByText('Heaviest first').click();
    await expect.poll(() => editor.panel.getByRole('treeitem').first().innerText()).toContain('Images');
    await editor.panel.getByText('In order').click();
    await editor.panel.getByRole('button', { name: /^o200k_base, ≈/ }).waitFor();
  });

  it('keeps its open rows and scroll position while the request is edited', async () => {
    await openWithPanel('many.json');
    await row(/Show more \(200 left\)/).click();
    await row(/Message number 150$/)
      .first()
      .locator('.twistie')
      .click();
    await row(/^text.*number 150$/).click();
    const scrolled = () => editor.panel.locator('html').evaluate((html) => html.scrollTop);
    const before = await scrolled();
    expect(before).toBeGreaterThan(1000);

    await editor.focusGroup(0);
    await editor.goTo(lineOf(MANY, 'number 150'), 19);
    await editor.type('New ');
    await row(/^text.*New Message number 150$/).waitFor();
    expect(await scrolled()).toBe(before);
  });

  it('has a state for plain text, an error and nothing', async () => {
    await openWithPanel('emoji.txt');
    await expect.poll(panelText).toContain('Characters 15 Bytes 18');
    await editor.open('mistyped.json');
    await expect.poll(panelText).toContain('Line 5: "content" must be a string or a list or an object, not a number.');
    await editor.command('View: Close All Editors in Group');
    await expect.poll(panelText).toContain('Open a prompt or a JSON request');
  });
});

describe('in the source', () => {
  it('hovers give the tokens of a part and of a key, and the reason for the model', async () => {
    await editor.open('request.json');
    const [system, , tools] = open(REQUEST).treeAt(0).children;
    expect(await (await editor.hoverAt(lineOf(REQUEST, 'concise'), 20)).innerText()).toContain(
      `text in system message of ${system.tokens} tokens`,
    );
    expect(await (await editor.hoverAt(lineOf(REQUEST, '"tools"'), 5)).innerText()).toContain(
      `${tools.tokens} tokens · `,
    );
    expect(await (await editor.hoverAt(2, 15)).innerText()).toMatch(/Counted with Inkling[^]*The request names it/);
  });

  it('inlay hints give each message its count, until they are turned off', async () => {
    await editor.open('small.json');
    await expect.poll(() => editor.shown()).toMatch(/\[\{ ?4 tokens ?"role"/);
    await editor.setSettings({ 'promptscale.inlayHints': false });
    await expect.poll(() => editor.shown()).toBe(line('Hello'));
    await editor.setSettings({ 'promptscale.inlayHints': true });
  });

  it('diagnostics mark what is wrong, and nothing in a healthy request', async () => {
    await editor.open('request.json');
    await expectStatus(label(tokensOf(REQUEST)));
    expect(await editor.problems()).toEqual([]);
    await editor.open('faulty.json');
    await expect
      .poll(() => editor.problems())
      .toEqual([
        expect.stringMatching(/over the context window.*Ln 2,/),
        expect.stringMatching(/image cannot be read.*Ln 8,/),
      ]);
    await editor.open('mistyped.json');
    await expectStatus('Not counted');
    await expect.poll(() => editor.problems()).toContainEqual(expect.stringMatching(/"content" must be.*Ln 5, Col 18/));
  });

  it('shows the prompt beside the request, live and read-only', async () => {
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
    await expectStatus(label(tokensOf(line('Oh Hello'))));
  });

  it('colours the tokens of a text and of a prompt', async () => {
    const shades = (group) =>
      editor.page
        .locator('.editor-group-container')
        .nth(group)
        .locator('.view-overlays [class*=TextEditorDecorationType]')
        .evaluateAll((boxes) =>
          boxes.sort((a, b) => a.offsetLeft - b.offsetLeft).map((box) => getComputedStyle(box).backgroundColor),
        );
    await editor.open('emoji.txt');
    await editor.command('Promptscale: Toggle Token Colouring');
    // "one", " two", " " with the character of four tokens, " three"
    await expect.poll(async () => new Set(await shades(0)).size).toBe(3);
    expect((await shades(0)).length).toBe(new Set(load().tokenizer.ends(FILES['emoji.txt'])).size);

    await editor.open('small.json');
    await editor.command('Promptscale: Show Prompt');
    await expect.poll(async () => (await shades(1)).length).toBe(tokensOf(line('Hello')));
    await editor.command('Promptscale: Toggle Token Colouring');
    await expect.poll(() => shades(1)).toEqual([]);
  });

  it("a file's text stays text in the panel, hovers and the tooltip", async () => {
    await openWithPanel('hostile.json');
    await expect.poll(panelText).toContain(HOSTILE);
    expect(await editor.panel.locator('img, a, .codicon-zap').count()).toBe(0);

    const tooltip = await editor.tooltip();
    expect(await tooltip.innerText()).toContain(HOSTILE.slice(0, 55));
    expect(await tooltip.locator('img, .codicon-zap').count()).toBe(0);
    expect(await tooltip.locator('a').allInnerTexts()).toEqual(['Show Breakdown', 'Show Prompt', 'Select Model']);

    for (const at of [2, lineOf(FILES['hostile.json'], '"name"')]) {
      const hover = await editor.hoverAt(at, 16);
      expect(await hover.innerText()).toContain(HOSTILE.slice(0, 55));
      expect(await hover.locator('.markdown-hover').locator('img, a, .codicon-zap').count()).toBe(0);
    }
  });
});

describe('other places where prompts live', () => {
  it('JSON Lines: the line, the total, statistics and a bad line', async () => {
    const [first, last] = [tokensOf(line('One')), tokensOf(line('Two words and some more'))];
    await openWithPanel('batch.jsonl');
    await expectStatus(`Line 1: ${first} of ≈${label(first + last)}`);
    await expect
      .poll(panelText)
      .toContain(`Requests 2 Median ${(first + last) / 2} 95th percentile ${last} Maximum ${last}`);
    await editor.panel.getByRole('button', { name: /^Line 4/ }).click();
    await expectStatus(`${last} of ≈${label(first + last)}`);
    await expect.poll(() => editor.problems()).toEqual([expect.stringMatching(/Left out of the total.*Ln 3,/)]);
  });

  it('a Responses body and a .http file', async () => {
    await editor.open('responses.json');
    await expectStatus(label(tokensOf({ system: 'Be brief.', messages: [user('Hi')] })));
    await editor.open('calls.http');
    await expectStatus(label(tokensOf(line('Hi there'))));
    await expect.poll(() => editor.shown()).toMatch(/\{ ?5 tokens ?"role"/);
  });

  it('Markdown, by heading', async () => {
    await openWithPanel('AGENTS.md');
    await expectStatus(label(countTokens(MARKDOWN)));
    await row(`Front matter, ${countTokens('---\nname: demo\n---\n')} tokens`).waitFor();
    await row(`Style, ${countTokens('## Style\nPlain words only, always.\n')} tokens`).waitFor();
    await expect.poll(() => editor.shown()).toMatch(/# Tests ?6 tokens/);
  });

  it('a folder, from the Explorer', async () => {
    await editor.page
      .locator('.explorer-folders-view .monaco-list-row', { hasText: 'prompts' })
      .click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Count Tokens' }).click({ delay: 300 });
    const view = editor.page.locator('.pane', { hasText: 'binary file skipped' });
    await view.waitFor();
    await editor.page.locator('.pane-header', { hasText: 'Zoë' }).click({ position: { x: 10, y: 10 } });
    await expect
      .poll(async () => (await view.locator('.monaco-list-row').allInnerTexts()).map(clean))
      .toEqual(
        [
          'prompts ≈14 tokens · 100%',
          'heavy.txt 10 tokens · 71%',
          '.gitignore 3 tokens · 21%',
          'light.txt 1 token · 7.1%',
          'latin.txt not counted: The file is not valid UTF-8. Save it as UTF-8.',
        ].map((text) => expect.stringMatching(text.replace(' ', ' ?'))),
      );
  });
});
