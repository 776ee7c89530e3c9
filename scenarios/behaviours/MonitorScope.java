package jvmtifuzz;

/** Holds a monitor, and in one lap of four leaves it by an exception. */
abstract class MonitorScope extends Scope {
    private final int bits;

    /** Each scope chooses by other bits, so that nested ones differ. */
    MonitorScope(int bits) {
        this.bits = bits;
    }

    @Override
    void lap(Worker worker) {
        if ((worker.choice >> bits & 3) != 0) {
            hold(worker);
            return;
        }
        try {
            holdThrows(worker);
        } catch (Thrown expected) {
            worker.sink++;
        }
    }

    abstract void hold(Worker worker);

    abstract void holdThrows(Worker worker);
}
