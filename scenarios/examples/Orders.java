import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** A scenario of ordinary library code, for `--scenario examples.jar:Orders`. */
public final class Orders implements Runnable {
    private final Map<Integer, Integer> totals = new ConcurrentHashMap<>();
    private final ReentrantLock lock = new ReentrantLock();

    @Override
    public void run() {
        IntStream.range(0, 8).boxed().forEach(item -> totals.merge(item, 1, Integer::sum));
        lock.lock();
        try {
            totals.values().removeIf(total -> total > 100);
        } finally {
            lock.unlock();
        }
    }
}
