package jvmtifuzz;

/** The shortest sleep. */
final class Sleep extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        try {
            Thread.sleep(1);
        } catch (InterruptedException expected) {
            worker.sink++;
        }
    }
}
