package jvmtifuzz;

/** Hands the main thread to the controller, which runs every trial from there. */
public final class Main {
    private Main() {
    }

    /** The one optional argument is the controller's library, where no -agentpath has loaded it. */
    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            System.load(arguments[0]);
        }
        conduct();
        Runtime.getRuntime().exit(0);
    }

    /** Returns when a plan wants the JVM to exit. */
    private static native void conduct();
}
