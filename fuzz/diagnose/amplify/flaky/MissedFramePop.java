/*
 * @test
 * @bug 8340698
 * @summary A frame pop that was requested for a suspended thread is delivered
 * @run main/othervm/native -agentlib:flaky=pop MissedFramePop
 */
public final class MissedFramePop extends Thread {
    private static final int WORK = 2000;
    private static final int ROUNDS = 8;

    private volatile int laps;
    private int sum;

    private void work() {
        for (int i = 0; i < WORK; i++) {
            sum += i;
        }
    }

    private void countLap() {
        laps++;
    }

    @Override
    public void run() {
        while (true) {
            work();
            countLap();
        }
    }

    private void awaitTwoLaps() throws InterruptedException {
        for (int start = laps; laps < start + 2;) {
            Thread.sleep(1);
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        MissedFramePop worker = new MissedFramePop();
        worker.setDaemon(true);
        worker.start();
        Jvmti.setEvent(worker, Jvmti.FRAME_POP, true);
        Jvmti.setEvent(worker, Jvmti.METHOD_ENTRY, true); // keeps it in the interpreter
        for (int round = 0; round < ROUNDS; round++) {
            worker.awaitTwoLaps();
            int expected = Jvmti.framePops() + 1;
            Jvmti.suspend(worker);
            boolean requested = Jvmti.notifyFramePop(worker, "work");
            Jvmti.resume(worker);
            worker.awaitTwoLaps();
            if (requested && Jvmti.framePops() != expected) {
                throw new AssertionError("a FramePop event is missing in round " + round);
            }
        }
    }
}
