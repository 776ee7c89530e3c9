package jvmtifuzz;

/** Actions that make the VM itself do something, each of which owes an event. */
final class Provoke extends Behaviour {
    private static final int ALLOCATE_IN_VM = 9;
    private static final int ALLOCATE_MUCH = 10;
    private static final int BIND = 11;
    private static final int EXHAUST = 12;
    private static final int WAIT = 13;

    static {
        // Linking a native method would send an event of its own.
        allocateInVm();
        bindSpare();
    }

    @Override
    void lap(Worker worker) {
        worker.entries++;
        int action = (worker.choice & 31) == 0 ? WAIT : ALLOCATE_IN_VM + (worker.choice >> 8) % 4;
        Actions.begins(worker.slot, action);
        perform(worker, action);
        Actions.ends(worker.slot, action, 1);
    }

    private static void perform(Worker worker, int action) {
        try {
            if (action == ALLOCATE_IN_VM) {
                allocateInVm();
            } else if (action == ALLOCATE_MUCH) {
                worker.watched = new byte[512 * 1024];
            } else if (action == BIND) {
                bindSpare();
            } else if (action == EXHAUST) {
                worker.watched = new long[Integer.MAX_VALUE];
            } else {
                synchronized (worker) {
                    worker.wait(1);
                }
            }
        } catch (OutOfMemoryError | InterruptedException expected) {
            worker.sink++;
        }
    }

    private static native void allocateInVm();

    private static native void bindSpare();

    /** Is bound again and again, and never called. */
    static native void spare();
}
