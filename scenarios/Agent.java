package jvmtifuzz;

/** What a worker tells the controller. A negative slot is a warm-up, which the agent ignores. */
final class Agent {
    private Agent() {
    }

    /** Waits until the trial is set up. */
    static native void began(int slot);

    /** Offers the core to other threads, and returns the number of laps until the next offer. */
    static native int offerCore(int slot, int laps);

    /** From here on a stop may land at any bytecode. */
    static native void armed(int slot);

    /** True once no stop is on its way, and none will be sent. */
    static native boolean disarmed(int slot);

    static native void stopped(int slot, int stop, boolean interrupted);

    static native void poppedLapEnded(int slot, int entries);

    static native void inUpcall(int slot);

    static native void finished(int slot);

    static native void died(int slot);
}
