package jvmtifuzz;

/** A native method that can be linked only while the agent has set its prefix. */
final class Prefixed {
    private Prefixed() {
    }

    /** As an instrumenter wraps a native method. The agent has code under this name alone. */
    static int probe() {
        try {
            return wrapped_probe();
        } catch (UnsatisfiedLinkError unlinked) {
            return 0;
        }
    }

    private static native int wrapped_probe();
}
