package jvmtifuzz;

/** Holds its class's monitor, which outlives trials, and sometimes leaves it by an exception. */
final class InSynchronized extends Scope {
    @Override
    void lap(Worker worker) {
        if ((worker.choice >> 16 & 3) != 0) {
            hold(inner, worker);
            return;
        }
        try {
            holdThrows(inner, worker);
        } catch (Thrown expected) {
            worker.sink++;
        }
    }

    private static synchronized void hold(Behaviour inner, Worker worker) {
        inner.lap(worker);
    }

    private static synchronized void holdThrows(Behaviour inner, Worker worker) {
        inner.lap(worker);
        throw Thrown.INSTANCE;
    }
}
