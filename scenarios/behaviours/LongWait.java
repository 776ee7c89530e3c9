package jvmtifuzz;

/** Waits on the shared monitor until another worker, or the end of the trial, notifies it. */
final class LongWait extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        synchronized (Shared.monitor) {
            try {
                Shared.monitor.wait(Shared.running ? 0 : 1);
            } catch (InterruptedException expected) {
                worker.sink++;
            }
        }
    }
}
