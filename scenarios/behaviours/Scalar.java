package jvmtifuzz;

/** Holds an object that never escapes, and that C2 therefore need not allocate. */
final class Scalar extends Behaviour {
    /** A heap walk recognises it by its token. */
    static final class Box {
        final int token;

        Box(int token) {
            this.token = token;
        }
    }

    @Override
    void lap(Worker worker) {
        int token = newToken(worker.slot);
        Box box = new Box(token);
        holding(worker.slot, token);
        for (int i = worker.choice & 63; i > 0; i--) {
            worker.sink += worker.lap;
        }
        released(worker.slot);
        worker.sink = box.token;
    }

    private static native int newToken(int slot);

    private static native void holding(int slot, int token);

    /** Waits for a walk that is under way. */
    private static native void released(int slot);
}
