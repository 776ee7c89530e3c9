package jvmtifuzz;

import java.util.concurrent.locks.LockSupport;

/** Unparks a worker, which may be itself. */
final class Unpark extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        LockSupport.unpark(Shared.anyWorker(worker));
    }
}
