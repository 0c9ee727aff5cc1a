import { beforeAll, expect, it } from 'vitest';
import { errorOf, isClose, isCore, isExact, isLarge, measure, measureTexts, percent } from '../../../accuracy/measure';
import { statusOf } from '../../../support/counting';
import { user } from '../../../support/samples';
import { describeShared } from '../../../support/shared';
import { stockStore } from '../../../support/vocabularies';

describeShared("the providers' recorded counts", () => {
  beforeAll(() => void stockStore());

  it.each([
    ['Claude', 'claude-opus-5', 98, 12],
    ['GPT', 'gpt-5', 97, 12],
    ['Gemini', 'gemini-2.5-pro', 94, 0],
  ])('%s comes as close as its caveat says', (provider, model, closeness, large) => {
    const lines = measure(provider);
    expect(
      percent(
        lines.filter(({ fits }) => fits),
        isExact,
      ),
    ).toBeGreaterThanOrEqual(99);
    expect(Math.floor(percent(lines.filter(isCore), isClose))).toBe(closeness);
    expect(statusOf({ model, messages: [user('Hi')] }).summary.caveats).toEqual([
      { code: 'fitted', message: expect.stringContaining(` ${closeness}% of recorded requests`) },
    ]);

    const errors = lines.filter(isLarge).map(errorOf);
    expect(errors.length).toBeGreaterThanOrEqual(large);
    expect(errors.filter((error) => error > 0.001)).toEqual([]);
    const unmarked = lines.filter((line) => line.group === 'other' && !isClose(line) && line.basis !== 'partial');
    expect(unmarked.map(({ source }) => source)).toEqual([]);
  });

  it("Claude's texts all come out exactly", () => {
    const texts = measureTexts();
    expect(texts.length).toBeGreaterThan(2400);
    expect(percent(texts, isExact)).toBe(100);
  });
});
