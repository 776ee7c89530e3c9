import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;

/** JDK-8366659: a debugger pauses one waiter, which keeps no other from a monitor that is free. */
public final class PauseWaiter {
    private static final int ROUNDS = 3;

    private PauseWaiter() {
    }

    /** The debuggee. */
    public static final class Waiters {
        private static final Object BELL = new Object();

        private Waiters() {
        }

        private static void listen() {
            synchronized (BELL) {
                try {
                    while (true) {
                        BELL.wait();
                    }
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            }
        }

        public static void main(String[] arguments) throws InterruptedException {
            new Thread(Waiters::listen, "first").start();
            new Thread(Waiters::listen, "second").start();
            while (true) {
                Thread.sleep(110);
                synchronized (BELL) {
                    BELL.notifyAll();
                }
            }
        }
    }

    private static boolean staysBlocked(ThreadReference thread) throws InterruptedException {
        for (int look = 0; look < 10; look++, Thread.sleep(40)) {
            if (thread.status() != ThreadReference.THREAD_STATUS_MONITOR) {
                return false;
            }
        }
        return true;
    }

    public static void main(String[] arguments) throws Exception {
        VirtualMachine debuggee = Debugger.launch(Waiters.class);
        try {
            ThreadReference[] waiters = {Debugger.awaitThread(debuggee, "first"),
                                         Debugger.awaitThread(debuggee, "second")};
            for (int round = 0; round < ROUNDS; round++) {
                ThreadReference paused = waiters[round % 2];
                Thread.sleep(20 + (long)(Math.random() * 110));
                paused.suspend();
                if (staysBlocked(waiters[1 - round % 2]) && paused.ownedMonitors().isEmpty()) {
                    throw new AssertionError("a waiter stays blocked on a free monitor");
                }
                paused.resume();
            }
        } finally {
            debuggee.process().destroyForcibly();
        }
    }
}
