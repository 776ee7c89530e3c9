package jvmtifuzz;

/** Lets a worker make JVMTI calls of its own, outside any event. */
final class Hook extends Behaviour {
    @Override
    void lap(Worker worker) {
        around(worker.choice, worker, 7L << 32, 1.5f, 2.5);
    }

    /** The agent knows the last three arguments. */
    private static void around(int value, Worker worker, long whole, float single, double twice) {
        runSteps(worker.slot);
        worker.sink = value;
    }

    private static native void runSteps(int slot);
}
