package jvmtifuzz;

/** Runs above a native frame. */
final class InNative extends Scope {
    @Override
    void lap(Worker worker) {
        relay(inner, worker);
    }

    private static native void relay(Behaviour inner, Worker worker);
}
