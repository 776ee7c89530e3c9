package jvmtifuzz;

/** Keeps threads starting and ending. */
final class Spawn extends Behaviour {
    private static final class Child implements Runnable {
        @Override
        public void run() {
            Thread.yield();
        }
    }

    @Override
    void lap(Worker worker) {
        worker.entries++;
        Thread child = Shared.newThread(new Child(), worker.isVirtual);
        child.start();
        while (child.isAlive()) {
            try {
                child.join();
            } catch (InterruptedException expected) {
                worker.sink++;
            }
        }
    }
}
