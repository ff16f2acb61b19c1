// kept: doubtful looping
// bait: text other
public class Patterns {
    static String text = "field", other = "other", doubtful = "d", looping = "l";

    static String early(Object o) {
        if (!(o instanceof String text)) return text;
        return text + "!";
    }

    static String branches(Object o) {
        String seen = text;
        if (o instanceof String text && !text.isEmpty()) seen += text; else seen += text;
        if (!(o instanceof String text) || text.isEmpty()) seen += text; else seen += text;
        if (o instanceof String text || text.isEmpty()) seen += text;
        seen += o instanceof String text ? text : text + "?";
        seen += !(o instanceof Integer other) ? other : "" + (other + 1);
        if (o instanceof Integer item) seen += item; else if (o instanceof String item) seen += item;
        boolean either = o instanceof Integer number || o instanceof Long wide;
        return seen + text + either;
    }

    static String throughElse(Object o) {
        if (o instanceof String text) { other += text; } else { if (o == null) throw new Error(); else return text; }
        return text;
    }

    static String noEscape(Object o) {
        if (!(o instanceof String text)) { if (o == null) return "null"; }
        if (o != null) if (!(o instanceof String other)) return "no";
        return text + other;
    }

    static String loops(Object o) {
        String seen = "";
        for (Object p = o; p instanceof String text; p = text.length()) seen += text;
        seen += text;
        while (!(o instanceof String text)) o = text + o;
        do { seen += other; } while (!(o instanceof CharSequence other));
        return seen + text + other;
    }

    static String unsure(Object o) {
        if (!(o instanceof String doubtful)) try { return "tried"; } finally { other += "."; }
        while (!(o instanceof Integer looping)) { if (o != null) break; }
        return doubtful + looping;
    }

    public static void main(String[] arguments) {
        for (Object sample : new Object[] {"s", "", 4}) {
            System.out.println(early(sample) + branches(sample) + throughElse(sample));
            System.out.println(noEscape(sample) + loops(sample) + unsure(sample));
        }
    }
}
