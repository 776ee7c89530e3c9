package jvmtifuzz;

import java.util.concurrent.locks.LockSupport;

/** A short timed park, which unmounts a virtual thread. */
final class Park extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        LockSupport.parkNanos(1000L << (worker.choice & 7));
    }
}
