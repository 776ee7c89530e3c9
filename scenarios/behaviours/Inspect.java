package jvmtifuzz;

/** Asks about another worker, which for a virtual thread takes that thread's own lock. */
final class Inspect extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        worker.sink = Shared.anyWorker(worker).getState().ordinal();
    }
}
