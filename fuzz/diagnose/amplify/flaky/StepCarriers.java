import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/** JDK-8311177: single stepping can be switched on carriers while virtual threads come and go. */
public final class StepCarriers implements Runnable {
    private static final int ROUNDS = 1;
    private static final int THREADS = 4;

    @Override
    public void run() {
        Thread.yield();
    }

    private static List<Thread> carriers() {
        Thread[] threads = new Thread[64];
        List<Thread> carriers = new ArrayList<>();
        ThreadGroup root = Thread.currentThread().getThreadGroup().getParent();
        for (int i = root.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i].getName().startsWith("ForkJoinPool")) {
                carriers.add(threads[i]);
            }
        }
        return carriers;
    }

    public static void main(String[] arguments) throws Exception {
        ThreadFactory factory = Jvmti.virtualThreads();
        for (int round = 0; round < ROUNDS; round++) {
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                threads.add(factory.newThread(new StepCarriers()));
                threads.get(i).start();
            }
            for (Thread carrier : carriers()) {
                Jvmti.setEvent(carrier, Jvmti.SINGLE_STEP, true);
                Jvmti.setEvent(carrier, Jvmti.SINGLE_STEP, false);
            }
            for (Thread thread : threads) {
                thread.join();
            }
        }
    }
}
