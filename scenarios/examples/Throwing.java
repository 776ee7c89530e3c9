/** A scenario that breaks the rule that run() returns, for the tests. */
public final class Throwing implements Runnable {
    @Override
    public void run() {
        throw new IllegalStateException("on purpose");
    }
}
