// Claude's rules in the plainest way, with a marked string and no cache: the reference for the engine.

// Cleaning deletes private characters, which leaves them free to be the markers.
const [BOW, EOW, SHIFT, CAPS] = '\ue000\ue001\ue002\ue003';
const SPELLINGS = { '⟨bow⟩': BOW, '⟨eow⟩': EOW, '⟨shift⟩': SHIFT, '⟨caps⟩': CAPS };

const PLAIN = String.raw`[\u{10000}-\u{10ffff}\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7a3]|(?!\p{M})[\u3000-\u303f]`;
const LETTER = String.raw`(?:(?!${PLAIN})\p{Alphabetic})`;
const SIGN = String.raw`(?:(?!${PLAIN}|\p{Alphabetic}|\d)[\p{P}\p{S}\p{M}\p{Cf}\p{Cn}\p{Nd}\p{No}])`;
const MARKED = new RegExp(
  `(?<=(?<!${SIGN})')(?<ending>s|t|d|m|ll|re|ve)(?!${LETTER})|(?<word>${LETTER}+)|(?<quote>'(?=${LETTER}))|${SIGN}`,
  'gu',
);

function clean(text, foldsQuotes) {
  const cleaned = text
    .toWellFormed()
    .normalize()
    .replace(/(?![\t\n\0])[\p{Cc}\ue000-\uf8ff]/gu, '')
    .replaceAll('\u0e4d\u0e32', '\u0e33')
    .replace(/[\0\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f]/g, ' ');
  return foldsQuotes ? cleaned.replace(/[‘’]/g, "'").replace(/[“”]/g, '"') : cleaned;
}

function markWord(word, capitalsLowered) {
  const [first, ...rest] = word;
  const lowers = (letter) => letter.toLowerCase() !== letter && !'ẞİ'.includes(letter);
  const isCapital = (letter) => /[\p{Uppercase}\p{Lt}]/u.test(letter) && letter !== 'İ';
  if (capitalsLowered && word.length >= capitalsLowered && [...word].every(lowers))
    return CAPS + BOW + [...word].map((letter) => letter.toLowerCase()).join('') + EOW;
  if (lowers(first) && !rest.some(isCapital)) return SHIFT + BOW + first.toLowerCase() + rest.join('') + EOW;
  return BOW + word + EOW;
}

function mark(text, capitalsLowered) {
  return text
    .replace(MARKED, (match, ending, word, quote, at) => {
      if (ending) return ending + EOW;
      if (word) return markWord(word, capitalsLowered);
      const closes = text[at + 1] === ' ' && text[at + 2] !== ' ';
      return (text[at - 1] === ' ' && !quote ? BOW : '') + match + (closes ? EOW : '');
    })
    .replace(new RegExp(`${EOW} (?=[${BOW}${SHIFT}${CAPS}])`, 'g'), EOW);
}

export function countByTheRules({ meta, tokens: { bytes_fallback: leadingBytes, ...groups } }) {
  const listed = Object.values(groups).flatMap(Object.keys);
  const closed = Object.keys(groups.contractions).map((piece) => piece + EOW);
  const pieces = new Set([...listed, ...closed].map((piece) => piece.replace(/⟨\w+⟩/g, (name) => SPELLINGS[name])));
  const starts = new Set([...pieces].flatMap((piece) => [...piece].map((_, index) => piece.slice(0, index + 1))));

  const aloneCost = (character) => {
    const bytes = Buffer.from(character);
    return bytes.length + 1 - ([3, 2].find((length) => bytes.toString('hex', 0, length) in leadingBytes) ?? 1);
  };

  return (text) => {
    const symbols = [...mark(clean(text, meta.fold_quotes), meta.allcaps_min)];
    const costs = Array(symbols.length + 1).fill(0);
    for (let from = symbols.length - 1; from >= 0; from--) {
      costs[from] = aloneCost(symbols[from]) + costs[from + 1];
      for (let to = from + 1, piece = symbols[from]; starts.has(piece); piece += symbols[to++] ?? '\0') {
        if (pieces.has(piece)) costs[from] = Math.min(costs[from], 1 + costs[to]);
      }
    }
    return costs[0];
  };
}
