import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Store } from '../../src/node/models/store';
import { filesOf } from '../support/hub';
import { conformanceLines, conformancePath, DIST, ROOT, sharedModel } from '../support/paths';
import { promptscale } from '../support/process';
import { folderWith } from '../support/scratch';
import { describeShared } from '../support/shared';
import { stockStore } from '../support/vocabularies';
import { openEditor, openHub } from './support/fixture';
import { BARE_EDITOR, SMALL } from './support/looks';

function filesBelow(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [join(basename(folder), name), readFileSync(join(folder, name), 'utf8')]);
}

function fixtures() {
  const folders = [
    ...['requests', 'shapes', 'logs'].map((name) => conformancePath(name)),
    join(ROOT, 'media', 'examples'),
  ];
  const dialects = conformanceLines('dialects.jsonl').flatMap(({ name, file, text, beside }) =>
    Object.entries({ [file]: text, ...beside }).map(([path, content]) => [join('dialects', name, path), content]),
  );
  return Object.fromEntries([...folders.flatMap(filesBelow), ...dialects]);
}

/** What the library can be given for a file: its text, or its bodies if JavaScript's values hold all that they say. */
function libraryInputOf(name, text, { kind }) {
  // Among the dialects, the kind `text` is also that of a body with a bare prompt.
  if (kind === 'text' && !name.startsWith('dialects')) return text;
  if (kind === 'session' || name.endsWith('.http')) return undefined;
  // A value forgets how a number was spelt, and moves numeric keys to the front.
  if (/[:[,]\s*-?(?:\d+\.\d*0\b|[\d.]+[eE]|\d{16})|"\d+"\s*:/.test(text)) return undefined;
  try {
    return name.endsWith('.jsonl')
      ? text
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The total in the status bar, such as `≈1,204`. Undefined while there is none. */
const totalIn = (status) => (status === 'Not counted' ? status : /(≈?[\d,]+) tokens? · /.exec(status)?.[1]);
const totalOf = ({ error, exact, tokens }) =>
  error ? 'Not counted' : `${exact ? '' : '≈'}${tokens.toLocaleString('en-US')}`;

/** In the extension host. The item drops its number when the file changes, and the second call waits for the page to hear. */
async function turnTo({ vscode, uriOf, until, sleep }, name) {
  await vscode.commands.executeCommand('vscode.open', uriOf(name), { preview: true });
  await until(() => vscode.window.activeTextEditor?.document.uri.path === uriOf(name).path);
  await sleep(1);
  await vscode.commands.executeCommand('noop');
}

describeShared('the editor, the command line and the library', () => {
  it('agree on every fixture', async () => {
    const files = fixtures();
    const names = Object.keys(files);
    // The command line downloads the model that the requests name, and the others find it in the store.
    const hub = await openHub({ 'deepseek-ai/DeepSeek-V4-Flash-0731': filesOf(sharedModel('deepseek-v4')) });
    const env = { PROMPTSCALE_CACHE: stockStore(new Store(folderWith())).path };
    vi.stubEnv('PROMPTSCALE_CACHE', env.PROMPTSCALE_CACHE);
    onTestFinished(() => void vi.unstubAllEnvs());
    const editor = await openEditor({
      files,
      env,
      settings: { ...BARE_EDITOR, 'workbench.editor.enablePreview': true },
      size: SMALL,
    });
    const { count } = createRequire(import.meta.url)(join(DIST, 'library.js'));
    const printed = (await promptscale(['count', '--json', ...names], { cwd: editor.workspace, env: hub.env })).json();
    expect(printed.map(({ file }) => file)).toEqual(names);
    expect(printed.filter(({ error }) => error).length).toBeLessThan(names.length / 10);

    let givenToLibrary = 0;
    for (const { file, ...result } of printed) {
      await editor.inHost(turnTo, file);
      await expect.poll(async () => totalIn(await editor.status()), { interval: 20 }).toBeDefined();
      expect.soft(totalIn(await editor.status()), `${file} in the editor`).toBe(totalOf(result));

      const input = libraryInputOf(file, files[file], result);
      if (input === undefined) continue;
      givenToLibrary++;
      const counted = await count(input).catch((error) => ({ error }));
      const figures = (of) => ({ total: totalOf(of), model: of.model, breakdown: of.breakdown, cost: of.cost });
      expect.soft(figures(counted), `${file} in the library`).toEqual(figures(result));
    }
    expect(givenToLibrary).toBeGreaterThan(names.length / 2);
  });
});
