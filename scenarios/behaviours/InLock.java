package jvmtifuzz;

/** Holds a monitor beside the shared one, and sometimes leaves it by an exception. */
final class InLock extends Scope {
    @Override
    void lap(Worker worker) {
        if ((worker.choice >> 12 & 3) != 0) {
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
        synchronized (Stage.lock) {
            inner.lap(worker);
        }
    }

    private static void holdThrows(Behaviour inner, Worker worker) {
        synchronized (Stage.lock) {
            inner.lap(worker);
            throw Thrown.INSTANCE;
        }
    }
}
