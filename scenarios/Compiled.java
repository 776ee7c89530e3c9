package jvmtifuzz;

/** Makes classes in modules of their own, whose method has never run and can be made hot. */
public final class Compiled {
    /** Only a Loader defines it. */
    public static final class Fresh {
        private Fresh() {
        }

        static boolean run() {
            return isCallerCompiled();
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define() {
            return defineClass("jvmtifuzz.Compiled$Fresh", BYTES, 0, BYTES.length);
        }
    }

    static final byte[] BYTES = ClassFiles.read("jvmtifuzz/Compiled$Fresh.class");

    private Compiled() {
    }

    static Class<?> defineFresh() {
        return new Loader().define();
    }

    /** Public, since a Fresh is in another run-time package. */
    public static native boolean isCallerCompiled();
}
