/** JDK-8316682: a virtual thread that suspends itself runs again once it has been resumed. */
public final class LostResume implements Runnable {
    private static final int ROUNDS = 10;
    private static final long PATIENCE_NANOS = 500_000_000;

    private volatile int resumes;

    @Override
    public void run() {
        while (resumes < ROUNDS) {
            Jvmti.suspend(Thread.currentThread());
            resumes++;
        }
    }

    public static void main(String[] arguments) throws Exception {
        LostResume task = new LostResume();
        Thread thread = Jvmti.virtualThreads().newThread(task);
        thread.start();
        for (int round = 0; round < ROUNDS; round++) {
            while (!Jvmti.isSuspended(thread) || !Jvmti.resume(thread)) {
                Thread.sleep(1);
            }
            for (long start = System.nanoTime(); task.resumes == round; Thread.yield()) {
                if (System.nanoTime() - start > PATIENCE_NANOS) {
                    throw new AssertionError("timed out waiting for a resumed thread to run");
                }
            }
        }
    }
}
