export const FULL = { width: 1360, height: 820 };

// The rest is for tests of very many steps, whose time would go on VS Code's own drawing.

export const SMALL = { width: 1000, height: 240 };

export const BARE_EDITOR = {
  'editor.stopRenderingLineAfter': 40,
  'editor.unicodeHighlight.ambiguousCharacters': false,
  'editor.unicodeHighlight.invisibleCharacters': false,
  'editor.occurrencesHighlight': 'off',
  'editor.selectionHighlight': false,
  'editor.lightbulb.enabled': 'off',
  'editor.folding': false,
  'editor.stickyScroll.enabled': false,
  'editor.maxTokenizationLineLength': 40,
  'editor.editContext': false,
  'editor.links': false,
  'editor.colorDecorators': false,
  'editor.bracketPairColorization.enabled': false,
  'editor.matchBrackets': 'never',
  'editor.guides.indentation': false,
  'editor.lineNumbers': 'off',
  'editor.renderLineHighlight': 'none',
  'editor.renderWhitespace': 'none',
  'breadcrumbs.enabled': false,
  'explorer.autoReveal': false,
  '[markdown]': { 'editor.wordWrap': 'off' },
};
