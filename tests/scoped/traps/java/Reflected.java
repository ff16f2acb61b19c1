// kept: id user token
// bait: id
import java.lang.annotation.*;
import java.lang.reflect.*;

public class Reflected {
    @Retention(RetentionPolicy.RUNTIME) @interface Route { String path() default ""; }

    @Route(path = "/") static void show(int id, String user) { int path = id; }

    public static void main(String[] token) throws Exception {
        Method method = Reflected.class.getDeclaredMethod("show", int.class, String.class);
        for (Parameter parameter : method.getParameters()) System.out.println(parameter.getName());
    }
}
