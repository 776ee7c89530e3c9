package jvmtifuzz;

/** Locks an object that never escapes. The VM must make it, and lock it, if an agent asks. */
final class Elide extends Behaviour {
    @Override
    void lap(Worker worker) {
        int[] pair = {worker.choice, worker.lap};
        synchronized (pair) {
            pass();
        }
        worker.sink = pair[0] + pair[1];
    }

    /** Gives the compiled frame a place to be stopped at. */
    private static native void pass();
}
