// kept:
// bait: hidden
public class Escapes {
    static int hidden = 40;

    public static void main(String[] arguments) {
        int \u0061pple = 1, caf\u00e9 = 2, $money = 3;
        apple += café + $money;
        // \u000a apple += hidden;
        /* \u002a\u002f apple *= 2; /* */
        // \\u000a apple = 0;
        String quoted = "a\u0022 + apple + \u0022b", block = """
            apple""";
        System.out.println(quoted + block + \uuu0061pple);
    }
}
