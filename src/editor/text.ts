// Users' text passes through these, so that no surface reads it as markup.

/** For Markdown. Unlike `appendText`, it leaves spaces that wrap, and no address turns into a link. */
export function inMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** For the status bar and quick picks, where `$(name)` is an icon. */
export function inLabel(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

/** For notifications and input boxes, where `[x](y)` is a link. */
export function inNotification(text: string): string {
  return inLabel(text).replaceAll('](', ']\u200b(');
}
