package jvmtifuzz;

import java.util.concurrent.locks.LockSupport;

/** A virtual thread tries to unmount where it cannot. */
final class Pinned extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        relay(worker.choice);
    }

    /** Calls called(). */
    private static native void relay(int value);

    static void called(int value) {
        Thread.yield();
        LockSupport.parkNanos(1000L << (value & 7));
    }
}
