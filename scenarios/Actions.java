package jvmtifuzz;

/** The notes around an action. Actions are numbered as in fuzz/run/trace/actions.h. */
final class Actions {
    private Actions() {
    }

    static native void begins(int slot, int action);

    /** The datum is what the action's events must carry, as an int. */
    static native void ends(int slot, int action, int datum);
}
