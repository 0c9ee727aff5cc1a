export const FULL = { width: 1360, height: 820 };

// The rest is for tests of very many steps, whose time would go on VS Code's own drawing.

export const SMALL = { width: 1000, height: 240 };

export const BARE_EDITOR = {
  'editor.stopRenderingLineAfter': 40,
  'editor.maxTokenizationLineLength': 40,
  'editor.editContext': false,
  'editor.lineNumbers': 'off',
  'editor.renderLineHighlight': 'none',
  'editor.renderWhitespace': 'none',
  '[markdown]': { 'editor.wordWrap': 'off' },
};
