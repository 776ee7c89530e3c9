package jvmtifuzz;

/** Holds its class's monitor, which outlives trials. */
final class InSynchronized extends MonitorScope {
    InSynchronized() {
        super(16);
    }

    @Override
    void hold(Worker worker) {
        hold(inner, worker);
    }

    @Override
    void holdThrows(Worker worker) {
        holdThrows(inner, worker);
        throw Thrown.INSTANCE;
    }

    private static synchronized void hold(Behaviour inner, Worker worker) {
        inner.lap(worker);
    }

    private static synchronized void holdThrows(Behaviour inner, Worker worker) {
        inner.lap(worker);
        throw Thrown.INSTANCE;
    }
}
