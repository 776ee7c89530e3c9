package jvmtifuzz;

/** Walks another worker's stack through the Java API. */
final class StackTrace extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        worker.sink = Shared.anyWorker(worker).getStackTrace().length;
    }
}
