package jvmtifuzz;

/** Waits on the shared monitor, and re-enters it by a notification or by time. */
final class TimedWait extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        synchronized (Shared.monitor) {
            try {
                Shared.monitor.wait(1);
            } catch (InterruptedException expected) {
                worker.sink++;
            }
        }
    }
}
