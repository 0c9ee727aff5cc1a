import { assistant, user } from './samples';

/** A text of so many tokens. */
export const words = (count) => 'word '.repeat(count).trim();

export const example = (tokens) => `${JSON.stringify({ messages: [user(words(tokens)), assistant('Yes')] })}\n`;

/** A workspace with one failure of each kind of budget. */
export const BUDGETED = {
  '.vscode/settings.json': JSON.stringify({
    'promptscale.budgets': {
      'AGENTS.md': 30,
      'skills/': { max: 25, per: 'all' },
      'data/*.jsonl': { max: 60, per: 'request' },
    },
  }),
  'AGENTS.md': `# Rules\nBe brief.\n## Testing\n${words(30)}`,
  'skills/a/SKILL.md': words(12),
  'skills/b/SKILL.md': words(15),
  'data/train.jsonl': example(5) + example(80) + example(10),
  'other.txt': words(100),
};
