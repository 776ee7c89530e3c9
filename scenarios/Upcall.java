package jvmtifuzz;

/** The Java code that callbacks and attached native threads call. */
final class Upcall {
    private Upcall() {
    }

    /** With a worker's slot, inverted, that worker looks at its stack from in here. */
    static int fromCallback(int value) {
        if (value < 0) {
            Agent.inUpcall(~value);
        }
        return inner(value) + 1;
    }

    private static int inner(int value) {
        return value * 3;
    }
}
