package jvmtifuzz;

/** One thread of a trial. It runs laps, each of one behaviour, and counts them for the checker. */
final class Worker implements Runnable, Thread.UncaughtExceptionHandler {
    final int slot;
    final boolean isVirtual;
    Thread thread;

    /** When this has grown, every frame that was above run() is gone. */
    volatile int lap;

    /** The calls of lap() in behaviours that count them, to show whether a popped one is redone. */
    int entries;

    /** Set by the agent when it has popped such a call. */
    volatile boolean popped;

    /** New in each lap, for a behaviour to choose by. Never negative. */
    int choice;

    /** Takes results, so that the compiler keeps the code that makes them. */
    int sink;

    /** The agent may watch writes to this field. */
    Object watched;

    /** What ForceEarlyReturnObject returns. */
    Object forced;

    /** What keeps its classes loaded: the last such object, and an array like this of the rest. */
    private Object[] kept;

    /** What InInitializer is to run, if this worker comes to initialize the class. */
    Behaviour pending;

    private final Behaviour[] behaviours;
    private final int laps;
    private int random;
    private Standby standby;

    Worker(int slot, boolean isVirtual, Behaviour[] behaviours, int laps, int seed) {
        this.slot = slot;
        this.isVirtual = isVirtual;
        this.behaviours = Scope.nest(behaviours);
        this.laps = laps == 0 ? Integer.MAX_VALUE : laps;
        this.random = seed;
    }

    /** Gives the worker a thread that has not started. */
    void prepareUnstarted() {
        thread = Shared.newThread(this, isVirtual);
        thread.setUncaughtExceptionHandler(this);
    }

    /** Gives the worker a thread that is parked. */
    void prepareParked(boolean reserved) {
        standby = reserved ? Standby.fromReserve() : Standby.parked(isVirtual);
        thread = standby.thread;
        thread.setUncaughtExceptionHandler(this);
    }

    void start() {
        if (standby == null) {
            thread.start();
        } else {
            standby.play(this);
        }
    }

    /** The agent names a frame's method after the trial, so its class must still be there. */
    void keep(Object owner) {
        if (kept == null || kept[0] != owner) {
            kept = new Object[] {owner, kept};
        }
    }

    boolean join(boolean waits) throws InterruptedException {
        if (waits) {
            thread.join(1);
        }
        return !thread.isAlive();
    }

    @Override
    public void run() {
        Agent.began(slot);
        boolean disarmed = false;
        int stride = 16;
        int nextOffer = stride;
        while (!disarmed) {
            // The agent sends a stop only between armed() and disarmed(), and one at a time.
            try {
                Agent.armed(slot);
                while (lap < laps && (Shared.running || slot < 0)) {
                    lap++;
                    // This read keeps the lap's own reads from passing the write, as they may on
                    // Arm.
                    int reached = lap;
                    random = random * 1103515245 + 12345;
                    choice = random >>> 12;
                    behaviours[(random >>> 24) % behaviours.length].lap(this);
                    if (popped) {
                        popped = false;
                        Agent.poppedLapEnded(slot, entries);
                    }
                    // Not a countdown: C2 leaves the safepoint out of a counted loop.
                    if (reached >= nextOffer) {
                        stride = Agent.offerCore(slot, stride);
                        nextOffer = reached + stride;
                    }
                }
                while (!Agent.disarmed(slot)) {
                    sink++;
                }
                disarmed = true;
            } catch (Stop stop) {
                Agent.stopped(slot, stop.id, Thread.interrupted());
            }
        }
        Agent.finished(slot);
    }

    @Override
    public void uncaughtException(Thread dying, Throwable cause) {
        Agent.died(slot);
        cause.printStackTrace();
    }
}
