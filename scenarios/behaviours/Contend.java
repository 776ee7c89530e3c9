package jvmtifuzz;

/** Holds the shared monitor long enough for others to block on it. */
final class Contend extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        synchronized (Shared.monitor) {
            worker.sink = work(worker.choice);
        }
    }

    private static int work(int amount) {
        int sum = 0;
        for (int i = amount & 255; i > 0; i--) {
            sum = sum * 31 + i;
        }
        return sum;
    }
}
