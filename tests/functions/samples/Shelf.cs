using System;

public class Shelf
{
    private readonly List<Book> books = new();
    private string ownerName;

    public Shelf(string ownerName) { this.ownerName = ownerName; }

    public string GetOwnerName() => ownerName;

    /// <summary>Computes the Factorial of n; <see cref="Factorial"/> calls itself.</summary>
    static long Factorial(int n)
    {
        if (n < 0) throw new ArgumentException($"{nameof(Factorial)} of a negative number");
        return n <= 1 ? 1 : n * Factorial(n - 1);
    }

    static string ReadFile(string path)
    {
        var content = File.ReadAllText(path, Encoding.UTF8);
        return content;
    }

    long Orderings()
    {
        var count = Factorial(books.Count);
        return count;
    }
}
