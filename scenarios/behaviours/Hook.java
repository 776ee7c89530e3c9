package jvmtifuzz;

/** Lets a worker make JVMTI calls of its own, outside any event. */
final class Hook extends Behaviour {
    @Override
    void lap(Worker worker) {
        around(worker.choice, worker);
    }

    private static void around(int value, Worker worker) {
        runSteps(worker.slot);
        worker.sink = value;
    }

    private static native void runSteps(int slot);
}
