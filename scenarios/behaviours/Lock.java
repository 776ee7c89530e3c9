package jvmtifuzz;

import java.util.concurrent.locks.ReentrantLock;

/** Contends for a lock that parks its waiters. */
final class Lock extends Behaviour {
    private final ReentrantLock lock = new ReentrantLock();

    @Override
    void lap(Worker worker) {
        worker.entries++;
        lock.lock();
        try {
            Thread.yield();
        } finally {
            lock.unlock();
        }
    }
}
