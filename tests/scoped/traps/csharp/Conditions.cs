// kept: shared first amount source
// bait: second total
using System;

public class Conditions
{
    static int total = 50;

    static int Branches()
    {
        int shared = 1;
#if FLAG
        int first = 2;
        shared += first;
#else
        int second = 3;
        shared += second + total;
#endif
        return shared;
    }

    static int Scale(int amount) { int factor = 2; return amount * factor; }

#if FLAG
    static int Either() { int whole = 1; return whole; }
#else
    static int Either() => Scale(amount: 4);
#endif

#if FLAG
    static int Header(int source)
#else
    static int Header(long source)
#endif
    {
        return (int)source;
    }

    public static void Run()
    {
        #region result
        int result = Branches() + Either() + Header(1);
        #endregion
        // a line separator ends this comment:  result++;
        Console.WriteLine(result);
    }
}
