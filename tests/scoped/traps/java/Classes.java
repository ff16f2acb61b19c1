// kept: count buf nested constant x y
// bait: count pos own LIMIT x modCount
import java.io.ByteArrayInputStream;
import java.util.*;

public class Classes {
    interface Limited { int LIMIT = 50; int get(); }
    interface Plain { int get(); }

    record Point(int x, int y) {
        Point { int sum = x + y; x = sum; }
        Point(String digits) { this(digits.length(), 0); }
        int scaled(int factor) { int area = x * y; return area * factor; }
    }

    record Cell(int x) {
        Cell(int x) { this.x = x; }
    }

    public static void main(String[] arguments) {
        int count = 1, buf = 2, nested = 3, constant = 4, safe = 5, own = 6, outside = 7;
        new ByteArrayInputStream(new byte[outside]) {
            void show() { System.out.println(count + " " + buf.length); }
        }.show();
        new Runnable() {
            public void run() { int local = safe; System.out.println(local + own); }
            int own = 60;
        }.run();
        class Local {
            int own = safe;
            class Inner extends ArrayList<String> { int get() { return nested + own; } }
        }
        System.out.println(new Local().new Inner().get() + own);
        System.out.println(new Limited() { public int get() { return constant; } }.get());
        System.out.println(new Plain() { public int get() { return safe; } }.get());
        Comparator<String> order = new Comparator<>() {
            @Override public int compare(String left, String right) { return left.length() - right.length() + safe; }
        };
        System.out.println(order.compare("a", "bb") + " " + new Point(1, 2).scaled(2) + new Point("ab") + new Cell(1));
    }
}
