package jvmtifuzz;

/** Holds the shared monitor, and sometimes leaves it by an exception. */
final class InMonitor extends Scope {
    @Override
    void lap(Worker worker) {
        if ((worker.choice >> 14 & 3) != 0) {
            hold(inner, worker);
            return;
        }
        try {
            holdThrows(inner, worker);
        } catch (Thrown expected) {
            worker.sink++;
        }
    }

    private static void hold(Behaviour inner, Worker worker) {
        synchronized (Stage.monitor) {
            inner.lap(worker);
        }
    }

    private static void holdThrows(Behaviour inner, Worker worker) {
        synchronized (Stage.monitor) {
            inner.lap(worker);
            throw Thrown.INSTANCE;
        }
    }
}
