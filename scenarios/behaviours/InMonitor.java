package jvmtifuzz;

/** Holds the shared monitor. */
final class InMonitor extends MonitorScope {
    InMonitor() {
        super(14);
    }

    @Override
    void hold(Worker worker) {
        synchronized (Shared.monitor) {
            inner.lap(worker);
        }
    }

    @Override
    void holdThrows(Worker worker) {
        synchronized (Shared.monitor) {
            inner.lap(worker);
            throw Thrown.INSTANCE;
        }
    }
}
