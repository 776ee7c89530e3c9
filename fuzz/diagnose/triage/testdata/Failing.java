/*
 * @test id=passes
 * @run main/othervm Failing passes
 */

/*
 * @test id=throws
 * @run main/othervm Failing throws
 */

/*
 * @test id=crashes
 * @run main/othervm/native Failing crashes-agent
 */

import java.util.concurrent.CountDownLatch;

/** Fails in the way that its argument names. */
public final class Failing {
    private static native void crashAgent();

    private static native void crashVm();

    private static native void complain();

    private static final CountDownLatch bothHoldOne = new CountDownLatch(2);

    private static void lockBoth(Object first, Object second) {
        synchronized (first) {
            bothHoldOne.countDown();
            while (bothHoldOne.getCount() > 0) {
                Thread.yield();
            }
            synchronized (second) {
                throw new AssertionError("both locks were free");
            }
        }
    }

    /** Prints the thread dump of a deadlock, through the jstack that is named. */
    private static void deadlock(String jstack) throws Exception {
        Object left = new Object();
        Object right = new Object();
        Thread one = new Thread(() -> lockBoth(left, right));
        Thread other = new Thread(() -> lockBoth(right, left));
        one.start();
        other.start();
        while (java.lang.management.ManagementFactory.getThreadMXBean().findDeadlockedThreads() ==
               null) {
            Thread.sleep(1);
        }
        String pid = new java.io.File("/proc/self").getCanonicalFile().getName();
        new ProcessBuilder(jstack, pid).inheritIO().start().waitFor();
        Runtime.getRuntime().halt(1);
    }

    @SuppressWarnings("restricted")
    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
        case "passes":
            System.out.println("0 failures");
            return;
        case "throws":
            throw new IllegalStateException("lost " + System.nanoTime() + " events");
        case "deadlocks":
            deadlock(arguments[1]);
            return;
        default:
            System.loadLibrary("failing");
        }
        if (arguments[0].equals("crashes-agent")) {
            crashAgent();
        } else if (arguments[0].equals("crashes-vm")) {
            crashVm();
        } else {
            complain();
        }
    }
}
