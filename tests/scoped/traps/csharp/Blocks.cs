// kept: Twice Color Shade Limit first second late
// bait: total value field T Console Size from file record
using System;
using System.Collections.Generic;

public class Blocks
{
    enum Color { Red, Green }
    enum Shade { Dark }
    record Box { public int Size { get; set; } public Box Inner { get; set; } public List<int> Items { get; } = new(); }
    static int total = 100, parsed = 7, step = 1;
    static int[] items = { 1, 2 };
    static bool ready = int.TryParse("3", out var start) && start > 0;
    int stored;

    int Stored { get { int copy = stored; return copy; } set { int doubled = 2; stored = doubled; } }
    int Backed { get { int extra = 1; return field + extra; } set => field = value; }

    static T Same<T>(T input) { { var result = input; return result; } }
    static Shade Darkest() => Shade.Dark;
    static string Paint(Color Color) => Color + " " + Color.Green;

    static string Sections(object subject)
    {
        switch (subject)
        {
            case int number when number > 5:
            case long wide:
                int shared = 1;
                return "big" + shared + total;
            case int total:
                shared = total;
                return "small" + shared;
            case string { Length: var length } text when length > 0:
                return text + length + total;
            case int[] and [var head, .. var tail]:
                return head + " " + tail.Length;
        }
        return subject switch { double total => "d" + total, Box { Size: > 0, Inner.Size: 2 } box => "b" + box.Size, _ => "" + total };
    }

    static void Leaks()
    {
        { if (!int.TryParse("12", out var parsed)) return; Console.WriteLine(parsed); }
        { while (!int.TryParse("13", out var parsed)) { } Console.WriteLine(parsed); }
        { if (ready) int.TryParse("14", out var parsed); Console.WriteLine(parsed); }
        { if (!ready) { } else if (items[0] is int parsed) { } Console.WriteLine(parsed); }
        { lock (items is var step ? step : items) { } Console.WriteLine(step.Length); }
        for (int round = 0; round < 2; int.TryParse("1", out var step), round += step) Console.WriteLine(step + round);
        foreach (int items in items) Console.WriteLine(items);
        { int early = 1; Console.WriteLine(early); }
        int late = 2;
        if ((late, 3) is var (left, right)) Console.WriteLine(left + right);
    }

    public static void Run()
    {
        const int Limit = 3;
        int Size = 4, @class = 5, \u0061pple = 6, again = 0;
        var Shade = Darkest();
        again: if (again++ < 1) goto again;
        Box made = new Box { Size = Size, Inner = new() { Size = 2 }, Items = { apple } };
        Box other = made with { Size = @Size + @class };
        int[] array = { Size = 8 }, implied = new[] { Size = 9 };
        (int low, var high) = (Size, apple);
        (low, high) = (high, low);
        var (first, _) = (1, 2);
        int second = 2;
        var pair = (first, second);
        Func<int, int> shadowing = low => { int high = low + 1; return high; };
        Func<int, int, int> ignoring = (_, _) => new Func<int, int>(delegate (int inner) { return inner; })(1);
        try { throw new Exception("x"); } catch (Exception error) when (error.Message == "x") { Console.WriteLine(error.Message); }
        using (var reader = new System.IO.StringReader("a")) Console.WriteLine(reader.Read());
        Console.WriteLine($"{low,4:D2} low {Twice(high)} {other.Size} {Shade} {Shade.Dark} {Size is Limit} {pair.first}");
        Console.WriteLine($$"""{low} {{shadowing(1)}} {{ignoring(1, 2)}} {{array[0] + implied[0]}}""");
        Console.WriteLine(Paint(Color.Red) + Same(new Blocks { Stored = 1, Backed = 2 }).Backed);
        foreach (var sample in new object[] { 9, 1, "ab", items, 1.0, made }) Console.WriteLine(Sections(sample));
        Leaks();
        int Twice(int amount) => amount * 2 + apple;
    }
}
