/** A number of bytes that requests borrow from, in the order in which they ask. */
export class Allowance {
  private readonly waiting: { bytes: number; admit: () => void }[] = [];

  constructor(private free: number) {}

  /** Does the work once so many bytes are free, and holds them until it is done. */
  async borrow<T>(bytes: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((admit) => {
      this.waiting.push({ bytes, admit });
      this.admit();
    });
    try {
      return await work();
    } finally {
      this.free += bytes;
      this.admit();
    }
  }

  private admit(): void {
    while (this.waiting[0] && this.waiting[0].bytes <= this.free) {
      const { bytes, admit } = this.waiting.shift()!;
      this.free -= bytes;
      admit();
    }
  }
}
