package jvmtifuzz;

/** The exception that behaviours throw and catch themselves. */
final class Thrown extends RuntimeException {
    private static final long serialVersionUID = 1;

    static final Thrown INSTANCE = new Thrown();

    private Thrown() {
        super(null, null, false, false);
    }
}
