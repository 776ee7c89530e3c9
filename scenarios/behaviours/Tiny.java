package jvmtifuzz;

/** Two methods take turns at one height, so that an event for the wrong frame shows. */
final class Tiny extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.sink = first(worker.choice) + second(worker.choice);
    }

    private static int first(int value) {
        return value + 1;
    }

    private static int second(int value) {
        return value - 1;
    }
}
