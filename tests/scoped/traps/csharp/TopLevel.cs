// kept: Add
// bait: record args file
int count = 1;
var words = new System.Collections.Generic.List<int>();
words.Add(Add(2));
count++;
System.Console.WriteLine(count + words[0] + Holder.Read());
int Add(int amount) => amount + count;

class Holder
{
    static int count = 10;
    public static int Read() { int words = count; return words; }
}
