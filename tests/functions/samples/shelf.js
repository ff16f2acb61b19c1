const fs = require("fs");

class Shelf {
  constructor(ownerName) {
    this.ownerName = ownerName;
    this.books = [];
  }

  getOwnerName() {
    return this.ownerName;
  }

  orderings() {
    const count = factorial(this.books.length);
    return count;
  }
}

/** Computes the factorial of n; {@link factorial} calls itself. */
const factorial = (n) => {
  if (n < 0) throw new RangeError(`factorial of ${n}`);
  return n <= 1 ? 1 : n * factorial(n - 1);
};

function readFile(path) {
  const content = fs.readFileSync(path, "utf-8");
  return content;
}

module.exports = { Shelf, factorial };
