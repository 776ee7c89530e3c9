package jvmtifuzz;

/** Interrupts a worker, which may be itself. */
final class Interrupt extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        if (worker.slot >= 0) {
            Shared.anyWorker(worker).interrupt();
        }
    }
}
