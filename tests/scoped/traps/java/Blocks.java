// kept: LIMIT RED
// bait: total java Math Color size record yield var
import java.io.StringReader;
import java.util.*;
import java.util.function.*;

public class Blocks {
    enum Color { RED, GREEN }
    static int total = 100, early = 7;
    static int[] items = {1, 2};
    static String reader = "field";
    int size = 3;

    static int size(int[] array, int... rest) { return array.length + rest.length; }

    static void labels(int outer) {
        outer:
        for (int i = 0, j = i + 1; i < 3; i++) {
            for (int k = j; ; k++) if (k > outer) continue outer; else System.out.println(i + k);
        }
    }

    static int sections(int choice, Color color) {
        final int LIMIT = 4;
        int RED = 9;
        switch (choice) {
            case 0: total += early; int early = 1; return early;
            case LIMIT: early = 2; int late = early + RED; return late;
            default: { int inner = 5; total += inner; }
        }
        switch (color) { case RED: return RED + early; default: }
        return switch (choice) { case 1 -> { int result = choice * 2; yield result; } default -> early; };
    }

    public static void main(String[] arguments) throws Exception {
        int before = total;
        { int total = before + 1; System.out.println(total + Blocks.total); }
        int size = size(items, 1);
        for (int items : items) System.out.println(items + size);
        try (StringReader reader = new StringReader("ab"); StringReader twin = reader) {
            System.out.println(twin.read() + Math.abs(size) + java.lang.Math.abs(before));
            throw new IllegalStateException();
        } catch (IllegalStateException | IllegalArgumentException error) {
            System.out.println(reader + error);
        } finally {
            System.out.println(reader);
        }
        StringReader spare = new StringReader("c");
        try (spare) { System.out.println(spare.read()); }
        Blocks blocks = new Blocks();
        int difference = (blocks.size) - size, sum = (blocks.size & before) + size;
        List<String> list = new ArrayList<>();
        Consumer<String> add = list::add;
        Supplier<String> text = blocks.items::toString;
        BinaryOperator<Integer> both = (left, right) -> { int product = left * right; return product + sum; };
        Function<Integer, Function<Integer, Integer>> curry = first -> second -> first - second;
        Supplier<Blocks> make;
        { int Blocks = 2; make = Blocks::new; total += Blocks; }
        add.accept("x" + difference + both.apply(2, 3) + curry.apply(5).apply(1) + make.get().size);
        System.out.println(list + " " + sections(0, Color.RED) + sections(4, Color.RED) + sections(2, Color.RED));
        labels(1);
    }
}
