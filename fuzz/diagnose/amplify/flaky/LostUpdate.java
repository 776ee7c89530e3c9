/** A race within one line: two threads add to a total. */
public final class LostUpdate {
    private int total;

    private void add(int amount) {
        total += amount; // the window
    }

    public static void main(String[] arguments) throws InterruptedException {
        LostUpdate counter = new LostUpdate();
        Thread first = new Thread(() -> counter.add(1));
        Thread second = new Thread(() -> counter.add(2));
        first.start();
        second.start();
        first.join();
        second.join();
        if (counter.total != 3) {
            throw new AssertionError("an update is lost");
        }
    }
}
