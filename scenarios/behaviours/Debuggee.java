package jvmtifuzz;

/** Reports each part of a method that runs, so that a debugger's effects can be judged. */
final class Debuggee extends Behaviour {
    /** The agent sets its breakpoint where this constant is loaded. */
    private static final int BREAKPOINT_HERE = 0x5EED;

    @Override
    void lap(Worker worker) {
        worker.forced = new Object();
        Object result = subject(worker.lap, worker);
        int which = result == worker ? 1 : result == worker.forced ? 2 : 3;
        // A stale reference must not stay where a collection would follow it.
        result = null;
        returned(worker.slot, which, Thread.holdsLock(worker));
    }

    private static Object subject(int value, Worker worker) {
        entered(worker.slot, value);
        try {
            synchronized (worker) {
                int mark = BREAKPOINT_HERE;
                passed(worker.slot, value);
                worker.sink = mark;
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
