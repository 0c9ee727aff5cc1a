export type NormalForm = 'NFC' | 'NFD' | 'NFKC' | 'NFKD';

/** The half-width voicing signs become marks in the compatibility forms. */
const MARK = String.raw`\p{M}\uff9e\uff9f`;
/** A stack of marks that is slow to normalize covers a multiple of this offset. */
const PROBE = 512;

const NOT_ASCII = /[\x80-\uffff]/;

let patterns: { stack: RegExp; afterStack: RegExp; stackHere: RegExp } | undefined;

/** `text.normalize(form)`, which alone takes quadratic time to put a tall stack of marks in order. */
export function normalizeLinearly(text: string, form: NormalForm): string {
  if (!NOT_ASCII.test(text)) return text;
  let ordered = '';
  let done = 0;
  for (let probe = PROBE; probe < text.length; probe += PROBE) {
    if (probe < done || text.charCodeAt(probe) < 0x300) continue;
    const { stack, afterStack, stackHere } = (patterns ??= compilePatterns());
    stackHere.lastIndex = probe;
    if (!stackHere.test(text)) continue;

    stack.lastIndex = done;
    for (let found; done <= probe && (found = stack.exec(text)); stack.lastIndex = done) {
      afterStack.lastIndex = found.index;
      const end = afterStack.exec(text)?.index ?? text.length;
      ordered += text.slice(done, found.index) + inCanonicalOrder(text.slice(found.index, end), form);
      done = end;
    }
  }
  return (ordered + text.slice(done)).normalize(form);
}

function compilePatterns(): NonNullable<typeof patterns> {
  const stack = `[${MARK}]{32}`;
  return {
    stack: new RegExp(stack, 'gu'),
    afterStack: new RegExp(`[^${MARK}]`, 'gu'),
    stackHere: new RegExp(stack, 'uy'),
  };
}

/** Sorts the marks between those of combining class 0 by their class, which only `normalize` can tell. */
function inCanonicalOrder(stack: string, form: NormalForm): string {
  const decomposition = form.includes('K') ? 'NFKD' : 'NFD';
  const marks = Array.from(stack, (mark) => mark.normalize(decomposition)).join('');
  const swaps = (first: string, second: string): boolean => (first + second).normalize('NFD') !== first + second;
  // U+0334 has the lowest class, and U+0345 the highest.
  const movable = [...new Set(marks)].filter((mark) => swaps(mark, '\u0334') || swaps('\u0345', mark));
  movable.sort((a, b) => Number(swaps(a, b)) - Number(swaps(b, a)));
  const classes = new Map<string, number>();
  movable.reduce((rank, mark, index) => {
    const own = index > 0 && swaps(mark, movable[index - 1]!) ? rank + 1 : rank;
    classes.set(mark, own);
    return own;
  }, 0);

  let ordered = '';
  let byClass: string[] = [];
  for (const mark of marks) {
    const rank = classes.get(mark);
    if (rank !== undefined) byClass[rank] = (byClass[rank] ?? '') + mark;
    else {
      ordered += byClass.join('') + mark;
      byClass = [];
    }
  }
  return ordered + byClass.join('');
}
