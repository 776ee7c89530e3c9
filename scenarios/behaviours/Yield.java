package jvmtifuzz;

/** A virtual thread unmounts here and mounts again at once. */
final class Yield extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        Thread.yield();
    }
}
