import { basisOf } from '../basis';
import type { Choice } from '../count/chooser';
import type { Outcome, Range } from '../count/report';
import type { RequestReport } from '../count/counted-request';
import { costOf } from '../models/details';
import type { Edit } from '../text/chunked-text';
import { TokenIndex } from '../tokenizer/token-index';
import type { Counter, Entry } from './counter';

export class TextCounter implements Counter {
  readonly index: TokenIndex;

  constructor(
    text: string,
    private readonly choice: Choice,
  ) {
    this.index = new TokenIndex(choice.tokenizer, text);
  }

  edit(edit: Edit): void {
    this.index.edit(edit);
  }

  outcome(): Outcome {
    const { info, caveats, notes } = this.choice;
    const tokens = this.index.total;
    return {
      summary: {
        kind: 'text',
        tokens,
        model: info,
        basis: basisOf(caveats),
        caveats,
        notes,
        cost: costOf(tokens, info),
      },
      problems: [],
    };
  }

  tokensOf(range: Range): number {
    return this.index.countRange(range);
  }

  reportsIn(): RequestReport[] {
    return [];
  }

  entries(): Entry[] {
    return [];
  }
}
