package jvmtifuzz;

/** One worker runs inside a new class's initializer, while the others are blocked on that class. */
public final class InInitializer extends Scope {
    /** Only a Loader defines it. */
    public static final class Fresh {
        static {
            initializing();
        }

        private Fresh() {
        }
    }

    private static final class Loader extends ClassLoader {
        Loader() {
            defineClass(NAME, BYTES, 0, BYTES.length);
        }
    }

    static final String NAME = "jvmtifuzz.InInitializer$Fresh";
    static final byte[] BYTES = ClassFiles.read("jvmtifuzz/InInitializer$Fresh.class");

    private static volatile Loader shared = new Loader();

    InInitializer() {
    }

    @Override
    void lap(Worker worker) {
        Loader loader = shared;
        worker.keep(loader);
        worker.pending = inner;
        try {
            Class.forName(NAME, true, loader);
        } catch (ClassNotFoundException cause) {
            throw new IllegalStateException(cause);
        }
        if (shared == loader) {
            shared = new Loader();
        }
    }

    /** Public, since a Fresh is in another run-time package. */
    public static void initializing() {
        for (Worker worker : Shared.workers) {
            if (worker.thread == Thread.currentThread()) {
                worker.pending.lap(worker);
            }
        }
    }
}
