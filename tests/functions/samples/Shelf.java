import java.nio.file.*;
import java.util.*;

public class Shelf {
    private final List<Book> books = new ArrayList<>();
    private String ownerName;

    public Shelf(String ownerName) {
        this.ownerName = ownerName;
    }

    public String getOwnerName() {
        return ownerName;
    }

    /** Computes the factorial of n; {@link #factorial} calls itself. */
    static long factorial(int n) {
        if (n < 0) throw new IllegalArgumentException("factorial of a negative number");
        return n <= 1 ? 1 : n * factorial(n - 1);
    }

    static String readFile(String path) throws Exception {
        byte[] content = Files.readAllBytes(Paths.get(path));
        return new String(content, "UTF-8");
    }

    long orderings() {
        long count = factorial(books.size());
        return count;
    }
}
