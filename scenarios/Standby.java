package jvmtifuzz;

import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;

/** A thread that stays parked until it is given a worker to run. */
final class Standby implements Runnable {
    /** Virtual threads that are older than every event: HotSpot has no JVMTI state for them yet. */
    private static final ArrayDeque<Standby> reserve = new ArrayDeque<>();

    final Thread thread;
    private volatile Worker worker;

    private Standby(boolean isVirtual) {
        thread = Shared.newThread(this, isVirtual);
        thread.start();
    }

    static Standby parked(boolean isVirtual) {
        return new Standby(isVirtual).awaitParking();
    }

    static void fillReserve(int count) {
        for (int i = 0; i < count; i++) {
            reserve.add(new Standby(true));
        }
        for (Standby standby : reserve) {
            standby.awaitParking();
        }
    }

    static int reserveLeft() {
        return reserve.size();
    }

    static Standby fromReserve() {
        return reserve.isEmpty() ? parked(true) : reserve.remove();
    }

    private Standby awaitParking() {
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        return this;
    }

    void play(Worker role) {
        worker = role;
        LockSupport.unpark(thread);
    }

    @Override
    public void run() {
        while (worker == null) {
            LockSupport.park();
        }
        worker.run();
    }
}
