// kept: word
// bait: select from into by ToString key
using System;
using System.Linq;

public class Queries
{
    static int[] number = { 1, 2, 3 };
    static int key = 1, match = 0;

    public static void Run()
    {
        int offset = 1;
        var joined = from number in number
                     let square = number * number
                     join match in new[] { match, 1, 4 } on square + match equals match into matches
                     where matches.Any() && match == 0
                     orderby square descending, number + offset
                     group square by number % 2 into bucket
                     select bucket.Sum() + number.Length;
        var keyed = from key in number
                    join other in number on key equals other + key
                    from int extra in new object[] { key, other }
                    where int.TryParse("1", out var parsed) && parsed > 0
                    select extra;
        var shaped = from word in new[] { "a" } select new { word, Upper = word.ToUpper() };
        Console.WriteLine(string.Join(",", joined) + " " + string.Join(",", keyed) + shaped.First());
    }
}
