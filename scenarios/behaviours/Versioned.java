package jvmtifuzz;

/** Calls a method that the agent redefines. */
final class Versioned extends Behaviour {
    static final class Redefined {
        private Redefined() {
        }

        /** The agent puts a version in the place of both constants. Negative if they differ. */
        static int version(Worker worker) {
            int first = 0x7E57;
            for (int i = worker.choice & 255; i > 0; i--) {
                worker.sink += worker.lap;
            }
            int second = 0x7E57;
            return first == second ? first : -1;
        }
    }

    static {
        bind(Redefined.class, ClassFiles.read("jvmtifuzz/Versioned$Redefined.class"));
    }

    @Override
    void lap(Worker worker) {
        asking(worker.slot);
        ran(worker.slot, Redefined.version(worker));
    }

    private static native void bind(Class<?> redefined, byte[] bytes);

    private static native void asking(int slot);

    private static native void ran(int slot, int version);
}
