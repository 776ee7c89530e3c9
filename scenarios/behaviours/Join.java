package jvmtifuzz;

/** Waits a moment for a worker's end. */
final class Join extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        Thread other = Shared.anyWorker(worker);
        try {
            // A controller that starts a platform thread needs the monitor that join() takes.
            if (other.isAlive()) {
                other.join(1);
            }
        } catch (InterruptedException expected) {
            worker.sink++;
        }
    }
}
