// kept: item captured
// bait: item
using System;
using System.Linq.Expressions;

public class Trees
{
    public static void Run()
    {
        int captured = 1;
        Expression<Func<int, int>> tree = item => item + captured;
        var sum = (BinaryExpression)tree.Body;
        Console.WriteLine(sum.Left + ((MemberExpression)sum.Right).Member.Name);
    }
}
