package jvmtifuzz;

/** Holds the shared monitor through JNI. */
final class InJniMonitor extends Scope {
    @Override
    void lap(Worker worker) {
        hold(Shared.monitor, inner, worker);
    }

    private static native void hold(Object monitor, Behaviour inner, Worker worker);
}
