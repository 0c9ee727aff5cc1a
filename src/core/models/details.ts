/** A model's context window and price, as far as they are known. */
export interface ModelDetails {
  contextWindow?: number;
  /** In dollars per million input tokens. */
  inputPrice?: number;
  /** The day of the price list that the price comes from. Absent for a price that the user has set. */
  pricedOn?: string;
}

export function costOf(tokens: number, { inputPrice }: ModelDetails): number | undefined {
  return inputPrice === undefined ? undefined : (tokens * inputPrice) / 1e6;
}
