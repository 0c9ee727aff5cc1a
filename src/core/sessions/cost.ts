import { type ModelDetails, ratesAt } from '../models/details';
import type { Usage } from '../sources/logs/usage';

/** What a call cost, in dollars. Nothing unless every rate that it needs is known. */
export function costOfUsage(usage: Usage, details: ModelDetails): number | undefined {
  const { input, cached = 0, written = 0, writtenForHour = 0, output = 0 } = usage;
  const rates = ratesAt(input, details);
  // Where no rate is listed for a write, it is billed as any input is.
  const writePrice = rates.cacheWritePrice ?? rates.inputPrice;
  const charge = (tokens: number, price = NaN): number => (tokens > 0 ? tokens * price : 0);
  const cost =
    charge(input - cached - written, rates.inputPrice) +
    charge(cached, rates.cacheReadPrice) +
    charge(written - writtenForHour, writePrice) +
    charge(writtenForHour, rates.hourCacheWritePrice ?? writePrice) +
    charge(output, rates.outputPrice);
  return Number.isNaN(cost) ? undefined : cost / 1e6;
}
