// What tests spare the editor and its browser, which together take most of a run's time. The extension's code is
// the same, though it runs under these flags. Benchmarks and screenshots do without it, and have the editor as users do.

/** Those that the tests need. The others would start again with each window, and their language servers too. */
export const BUILT_IN = [
  ...['json', 'markdown-basics', 'prompt-basics', 'python', 'yaml', 'theme-defaults'],
  ...['git', 'git-base', 'ipynb', 'notebook-renderers'],
];

/** What the editor does or draws by itself, and the extension has no part in. */
export const LEAN_SETTINGS = {
  'breadcrumbs.enabled': false,
  'editor.accessibilitySupport': 'off',
  'editor.bracketPairColorization.enabled': false,
  'editor.colorDecorators': false,
  'editor.folding': false,
  'editor.glyphMargin': false,
  'editor.guides.indentation': false,
  'editor.inlineSuggest.enabled': false,
  'editor.lightbulb.enabled': 'off',
  'editor.links': false,
  'editor.matchBrackets': 'never',
  'editor.occurrencesHighlight': 'off',
  'editor.selectionHighlight': false,
  'editor.semanticHighlighting.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.unicodeHighlight.ambiguousCharacters': false,
  'editor.unicodeHighlight.invisibleCharacters': false,
  'explorer.autoReveal': false,
  'explorer.decorations.badges': false,
  'explorer.decorations.colors': false,
  'window.commandCenter': false,
  'workbench.activityBar.location': 'hidden',
  'workbench.iconTheme': null,
  'workbench.layoutControl.enabled': false,
  'editor.experimental.asyncTokenization': false,
  'extensions.webWorker': false,
  'remote.autoForwardPortsSource': 'output',
};

// With every core busy, more processes, helper threads and optimising compilers cost more time than they save.
export const LEAN_NODE = ['--single-threaded-gc', '--min-semi-space-size=16', '--maglev', '--no-turbofan'];
export const LEAN_BROWSER = [
  '--single-process',
  '--js-flags=--no-opt --no-maglev --single-threaded-gc --min-semi-space-size=64 --initial-old-space-size=1024',
];

/** For code-server to load first. It has no option against compressing, but asks what the browser accepts. */
export const NO_COMPRESSION = `
  const { prototype } = require('node:http').Server;
  const { emit } = prototype;
  prototype.emit = function (event, request, ...rest) {
    for (const name of ['accept-encoding', 'sec-websocket-extensions']) delete request?.headers?.[name];
    return emit.call(this, event, request, ...rest);
  };
`;

/** Spares each message between a page and its extension host two copies. */
export async function shortenMessagePath(page) {
  // Playwright would be sent one. It has no public way to decline.
  await page._connection.toImpl(page).delegate._mainFrameSession._client.send('Network.disable');
  await page.addInitScript(receiveWithoutBlobs);
}

/** In the page. The workbench takes each message as a blob, which it then has to ask the browser to read. */
function receiveWithoutBlobs() {
  window.WebSocket = new Proxy(WebSocket, {
    construct: (Socket, args) => Object.assign(new Socket(...args), { binaryType: 'arraybuffer' }),
  });
  const { readAsArrayBuffer } = FileReader.prototype;
  FileReader.prototype.readAsArrayBuffer = function (data) {
    if (data instanceof ArrayBuffer) this.onload({ target: { result: data } });
    else readAsArrayBuffer.call(this, data);
  };
}
