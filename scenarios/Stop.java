package jvmtifuzz;

/** What StopThread throws. Each is sent at most once in a trial. */
final class Stop extends Error {
    private static final long serialVersionUID = 1;

    final int id;

    Stop(int id) {
        super(null, null, false, false);
        this.id = id;
    }
}
