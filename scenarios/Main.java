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
        // The VM's part of exit(). The library's part takes so long under SingleStep that it would
        // look like a hang.
        Runtime.getRuntime().halt(0);
    }

    /** Returns when a plan wants the JVM to exit. */
    private static native void conduct();
}
