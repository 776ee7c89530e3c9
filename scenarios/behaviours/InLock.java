package jvmtifuzz;

/** Holds a monitor beside the shared one. */
final class InLock extends MonitorScope {
    InLock() {
        super(12);
    }

    @Override
    void hold(Worker worker) {
        synchronized (Shared.lock) {
            inner.lap(worker);
        }
    }

    @Override
    void holdThrows(Worker worker) {
        synchronized (Shared.lock) {
            inner.lap(worker);
            throw Thrown.INSTANCE;
        }
    }
}
