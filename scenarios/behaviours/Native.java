package jvmtifuzz;

/** Java frames above a native one, which return and unwind through it. */
final class Native extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.sink = relay(worker.choice, false);
        try {
            relay(worker.choice, true);
        } catch (Thrown expected) {
            worker.sink++;
        }
    }

    /** Calls called() or calledThrows(). */
    private static native int relay(int value, boolean throwing);

    static int called(int value) {
        return value + 1;
    }

    static int calledThrows(int value) {
        throw Thrown.INSTANCE;
    }
}
