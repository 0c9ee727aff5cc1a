import { calcPrice } from '@pydantic/genai-prices';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { CATALOGUE } from '../../../src/core/models/catalogue';
import { costOf, ratesAt } from '../../../src/core/models/details';
import { PRICED_ON } from '../../../src/node/models/prices';
import { openRegistry } from '../../../src/node/models/resolve';
import { statusOf } from '../../support/counting';
import { ROOT } from '../../support/paths';
import { user } from '../../support/samples';

function detailsOf(name, details = {}) {
  const registry = openRegistry({ details });
  return registry.detailsOf(registry.named(name));
}

it('is dated by the version of the list', () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules/@pydantic/genai-prices/package.json'), 'utf8'));
  expect([version, PRICED_ON]).toEqual(['0.1.13', '2026-10-15']);
});

it.each([
  ['anthropic/claude-sonnet-4.5', 'anthropic', 'claude-sonnet-4-5'],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'aws', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0'],
  ['gpt-4o-2024-05-13', 'openai', 'gpt-4o-2024-05-13'],
  ['gpt-5.4', 'openai', 'gpt-5.4'],
  ['vertex_ai/gemini-2.5-pro', 'google', 'gemini-2.5-pro'],
])("costs %s as the list's own arithmetic does, across its tiers", (name, providerId, listed) => {
  for (const tokens of [1000, 200_000, 200_001, 272_000, 272_001]) {
    const { input_price } = calcPrice({ input_tokens: tokens }, listed, { providerId });
    expect(costOf(tokens, detailsOf(name))).toBeCloseTo(input_price, 9);
  }
});

it('gives the rates for the cache and the output', () => {
  const details = detailsOf('claude-sonnet-4-5');
  expect(ratesAt(10, details)).toMatchObject({ cacheReadPrice: 0.3, cacheWritePrice: 3.75, outputPrice: 15 });
  expect(ratesAt(300_000, details)).toMatchObject({ cacheReadPrice: 0.6, hourCacheWritePrice: 12, outputPrice: 22.5 });
});

it("puts the user's price in place of all the list's, and the user's window beside them", () => {
  const name = 'claude-sonnet-4-5-20250929';
  expect(detailsOf(name, { 'claude-sonnet-4.5': { inputPrice: 1 } })).toEqual({
    contextWindow: 200_000,
    inputPrice: 1,
  });
  expect(detailsOf(name, { [name]: { contextWindow: 9 } })).toMatchObject({ contextWindow: 9, inputPrice: 3 });
});

it.each([...CATALOGUE.map(({ id }) => id), 'claude-opus-9', 'gpt-9', 'ft:gpt-5-nano:acme::x'])(
  'has no price for %s',
  (name) => {
    expect(costOf(1000, detailsOf(name))).toBeUndefined();
  },
);

it('is not consulted to find or list models', () => {
  const priceList = vi.fn(() => ({}));
  const registry = openRegistry({ details: { 'gpt-4o': { inputPrice: 1 } } }, priceList);
  registry.named('claude-opus-5');
  registry.detailsOf(registry.named('hy3'));
  expect(priceList).not.toHaveBeenCalled();
});

it('reaches a count', () => {
  const { summary } = statusOf({ model: 'gpt-4o', messages: [user('Hello')] });
  expect(summary).toMatchObject({ tokens: 8, cost: 20e-6, model: { contextWindow: 128_000, pricedOn: PRICED_ON } });
});
