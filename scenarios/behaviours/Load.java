package jvmtifuzz;

/** Classes in loaders of their own, which are unloaded once their trial is over. */
public final class Load extends Behaviour {
    /** Only a Loader defines it. */
    public static final class Fresh {
        static {
            initializing(Fresh.class);
        }

        private Fresh() {
        }
    }

    static final class Loader extends ClassLoader {
        /** The agent tells classes apart by it. */
        final int serial = newSerial();

        Loader() {
            super(null);
        }

        Loader define() {
            defineClass(NAME, BYTES, 0, BYTES.length);
            return this;
        }
    }

    private static final int LOAD = 14;
    static final String NAME = "jvmtifuzz.Load$Fresh";
    static final byte[] BYTES = ClassFiles.read("jvmtifuzz/Load$Fresh.class");

    /** Its class is loaded, and all workers race to link and initialize it. */
    private static volatile Loader shared;

    static {
        bind(Loader.class);
        shared = new Loader().define();
        initialize(shared);
    }

    Load() {
    }

    @Override
    void lap(Worker worker) {
        worker.entries++;
        Loader loader = shared;
        worker.keep(loader);
        initialize(loader);
        int choice = worker.choice & 63;
        if (choice == 0) {
            shared = new Loader().define();
        } else if (choice == 1) {
            loader = new Loader();
            worker.keep(loader);
            Actions.begins(worker.slot, LOAD);
            initialize(loader.define());
            Actions.ends(worker.slot, LOAD, loader.serial);
        }
    }

    private static void initialize(Loader loader) {
        try {
            Class.forName(NAME, true, loader);
        } catch (ClassNotFoundException cause) {
            throw new IllegalStateException(cause);
        }
    }

    /** Public, since a Fresh is in another run-time package. */
    public static void initializing(Class<?> fresh) {
        ran(((Loader)fresh.getClassLoader()).serial);
    }

    private static native void bind(Class<?> loader);

    static native int newSerial();

    private static native void ran(int serial);
}
