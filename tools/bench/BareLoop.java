/** Runs one bare loop of bare_loop.c against a busy thread, and prints its rounds a second. */
public final class BareLoop implements Runnable {
    private static final class Stop extends Error {
        private static final long serialVersionUID = 1;
    }

    private static volatile int laps;
    private static volatile int armings;
    private static int sink;

    private BareLoop() {
    }

    private static int first(int value) {
        return value + 1;
    }

    private static int second(int value) {
        return value - 1;
    }

    private static void lap() {
        sink = first(sink) + second(sink);
    }

    @Override
    public void run() {
        while (true) {
            try {
                armings++;
                while (true) {
                    laps++;
                    lap();
                }
            } catch (Stop stop) {
                sink++;
            }
        }
    }

    private static native double measure(Thread target, Throwable stop, double seconds);

    /** The argument is the time to measure for, in seconds. */
    public static void main(String[] arguments) {
        Thread target = new Thread(new BareLoop());
        target.setDaemon(true);
        target.start();
        while (laps == 0) {
            Thread.yield();
        }
        System.out.println(measure(target, new Stop(), Double.parseDouble(arguments[0])));
        Runtime.getRuntime().halt(0);
    }
}
