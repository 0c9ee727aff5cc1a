const USUAL_CAPACITY = 1 << 15;

/** A growing list of 32-bit integers that hot loops reuse, so that they allocate nothing. */
export class IntList {
  items = new Int32Array(USUAL_CAPACITY);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.grow();
    this.items[this.length++] = value;
  }

  /** Also gives back the memory that one long input took. */
  clear(): void {
    this.length = 0;
    if (this.items.length > USUAL_CAPACITY) this.items = new Int32Array(USUAL_CAPACITY);
  }

  private grow(): void {
    const larger = new Int32Array(this.length * 2);
    larger.set(this.items);
    this.items = larger;
  }
}
