import * as fs from "fs";

export class Shelf {
  private books: Book[] = [];

  constructor(private ownerName: string) {}

  getOwnerName(): string {
    return this.ownerName;
  }

  orderings(): number {
    const count = factorial(this.books.length);
    return count;
  }
}

// Computes the factorial of n; factorial() calls itself.
export function factorial(n: number): number {
  if (n < 0) throw new RangeError("factorial of a negative number");
  return n <= 1 ? 1 : n * factorial(n - 1);
}

export function readFile(path: string): string {
  const content = fs.readFileSync(path, "utf-8");
  return content;
}
