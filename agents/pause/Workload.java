import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Exercises what HotSpot does by signals, and threads, monitors, deoptimization and collection. */
public final class Workload {
    private static final Object LOCK = new Object();
    private static int caught;

    static int divideLength(int[] array, int divisor) {
        return array.length / divisor;
    }

    static int recurse() {
        return recurse() + 1;
    }

    static void work() {
        for (int i = 1; i <= 10000; i++) {
            try {
                divideLength(i % 5000 == 0 ? null : new int[1], i % 7000);
            } catch (NullPointerException | ArithmeticException e) {
                synchronized (LOCK) {
                    caught++;
                    Thread.yield();
                }
                LockSupport.parkNanos(1000);
            }
        }
    }

    static ThreadFactory virtualThreadsWherePossible() {
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory)Class.forName("java.lang.Thread$Builder")
                .getMethod("factory")
                .invoke(builder);
        } catch (ReflectiveOperationException e) {
            return Thread::new;
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length > 0) {
            Thread.sleep(Long.MAX_VALUE);
        }
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            threads.add(new Thread(Workload::work));
            threads.add(virtualThreadsWherePossible().newThread(Workload::work));
        }
        threads.forEach(Thread::start);
        Thread.getAllStackTraces();
        System.gc();
        for (Thread thread : threads) {
            thread.join();
        }
        try {
            recurse();
        } catch (StackOverflowError e) {
            System.out.println("caught " + caught);
        }
    }
}
