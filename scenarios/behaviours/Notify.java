package jvmtifuzz;

/** Wakes one waiter of the shared monitor, or all of them. */
final class Notify extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.entries++;
        synchronized (Shared.monitor) {
            if ((worker.choice & 3) == 0) {
                Shared.monitor.notify();
            } else {
                Shared.monitor.notifyAll();
            }
        }
    }
}
