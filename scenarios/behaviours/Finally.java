package jvmtifuzz;

/** Finally blocks that call a method, on return and while unwinding. */
final class Finally extends Behaviour {
    @Override
    void lap(Worker worker) {
        try {
            worker.sink = guarded(worker.choice, worker);
            guardedThrows(worker.choice, worker);
        } catch (Thrown expected) {
            worker.sink++;
        }
    }

    private static int guarded(int value, Worker worker) {
        try {
            return value + 1;
        } finally {
            cleanUp(value, worker);
        }
    }

    private static void guardedThrows(int value, Worker worker) {
        try {
            throw Thrown.INSTANCE;
        } finally {
            cleanUp(value, worker);
        }
    }

    private static void cleanUp(int value, Worker worker) {
        worker.sink += value;
    }
}
