/** A notification comes between the test of a condition and the wait for it. */
public final class LostWakeUp {
    private volatile boolean ready;

    private void awaitReady() throws InterruptedException {
        if (!ready) {
            synchronized (this) { // the window
                wait(300);
            }
        }
    }

    private void becomeReady() {
        try {
            Thread.sleep(5);
        } catch (InterruptedException unexpected) {
            return;
        }
        synchronized (this) {
            ready = true;
            notifyAll();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        LostWakeUp gate = new LostWakeUp();
        new Thread(gate::becomeReady).start();
        long start = System.nanoTime();
        gate.awaitReady();
        if (System.nanoTime() - start > 290_000_000) {
            throw new AssertionError("a notification is lost");
        }
    }
}
