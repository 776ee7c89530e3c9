package jvmtifuzz;

/** Recursion. */
final class Deep extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.sink = descend(worker.choice & 31);
    }

    private static int descend(int depth) {
        return (depth & 31) == 0 ? 0 : descend((depth & 31) - 1) + 1;
    }
}
