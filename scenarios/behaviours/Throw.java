package jvmtifuzz;

/** Frames that end by an exception, one or two at a time. */
final class Throw extends Behaviour {
    @Override
    void lap(Worker worker) {
        try {
            firstThrows(worker.choice);
        } catch (Thrown expected) {
            worker.sink++;
        }
        try {
            outerThrows(worker.choice);
        } catch (Thrown expected) {
            worker.sink--;
        }
    }

    private static void firstThrows(int value) {
        throw Thrown.INSTANCE;
    }

    private static void outerThrows(int value) {
        innerThrows(value);
        throw Thrown.INSTANCE;
    }

    private static void innerThrows(int value) {
        throw Thrown.INSTANCE;
    }
}
