package jvmtifuzz;

/** Reports each part of a method that runs, so that a debugger's effects can be judged. */
final class Debuggee extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.forced = new Object();
        Object result = subject(worker.lap, worker);
        int which = result == worker ? 1 : result == worker.forced ? 2 : 3;
        // A stale reference must not stay where a collection would follow it.
        result = null;
        returned(worker.slot, which, Thread.holdsLock(worker));
    }

    /** The breakpoint is where it has just taken the monitor. */
    private static Object subject(int value, Worker worker) {
        entered(worker.slot, value);
        try {
            synchronized (worker) {
                passed(worker.slot, value);
            }
        } finally {
            finalizing(worker.slot);
        }
        return worker;
    }

    private static native void entered(int slot, int value);

    private static native void passed(int slot, int value);

    private static native void finalizing(int slot);

    private static native void returned(int slot, int which, boolean stillLocked);
}
