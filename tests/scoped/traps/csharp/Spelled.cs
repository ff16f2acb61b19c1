// kept: named missing quoted receiver width height Width count text label shown argument amount seed id scale
// bait: count text
using System;
using System.Runtime.CompilerServices;

static class Extensions
{
    public static string Own(this int argument, [CallerArgumentExpression("argument")] string text = "") => text;
}

public class Spelled
{
    record Size(int Width);
    class Counter(int seed) { public int Next() { int step = 1; return seed += step; } }

    static string Quote(int argument, [CallerArgumentExpression(nameof(argument))] string text = "") => text;
    static string Pick(int unnamed) => "int";
    static string Pick(long count) => "long";
    static string Label(string label, int position) => label + position;
    static int Handler(int id) => id;
    public static int Open(int amount, int P_1) => amount + P_1;

    public static void Run()
    {
        int named = 1, quoted = 2, receiver = 3, width = 4, height = 5, plain = 6;
        string missing = null;
        try { ArgumentNullException.ThrowIfNull(missing); } catch (ArgumentException error) { Console.WriteLine(error.ParamName); }
        Console.WriteLine(nameof(named) + Quote(quoted + 1) + receiver.Own());
        Console.WriteLine(new { width, Other = plain } + " " + (height, Other: plain).height);
        Console.WriteLine(Pick(count: plain) + Label(label: "a", plain) + Open(1, 2));
        Console.WriteLine(new Size(Width: plain) + " " + new Counter(1).Next());
        Delegate handler = Handler, shown = (int scale) => scale;
        Console.WriteLine(nameof(shown) + Inspector.Names(handler) + Inspector.Names(shown));
    }
}
