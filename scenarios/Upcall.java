package jvmtifuzz;

/** The Java code that callbacks and attached native threads call. */
final class Upcall {
    private Upcall() {
    }

    static int fromCallback(int value) {
        return inner(value) + 1;
    }

    private static int inner(int value) {
        return value * 3;
    }
}
