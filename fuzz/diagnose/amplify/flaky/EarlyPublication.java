import java.util.ArrayList;
import java.util.List;

/** An object is published before it is complete. */
public final class EarlyPublication {
    private volatile List<String> names;

    private void load() {
        List<String> loaded = new ArrayList<>();
        names = loaded;
        loaded.add("first"); // the window
    }

    public static void main(String[] arguments) throws InterruptedException {
        EarlyPublication registry = new EarlyPublication();
        new Thread(registry::load).start();
        while (registry.names == null) {
            Thread.sleep(1);
        }
        if (registry.names.isEmpty()) {
            throw new AssertionError("the list is incomplete");
        }
    }
}
