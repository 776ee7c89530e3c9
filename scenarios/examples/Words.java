import java.util.HashMap;
import java.util.Map;

/** An ordinary program with two threads. It fails if their results differ. */
public final class Words {
    private Words() {
    }

    private static int weight(char letter) {
        return letter % 7;
    }

    private static int score(String word) {
        int sum = 0;
        for (int i = 0; i < word.length(); i++) {
            sum += weight(word.charAt(i));
        }
        return sum;
    }

    private static int tally(int words) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < words; i++) {
            counts.merge(score("word" + i), 1, Integer::sum);
        }
        return counts.hashCode();
    }

    /** The argument is the number of words, in thousands. */
    public static void main(String[] arguments) throws InterruptedException {
        int words = 1000 * Integer.parseInt(arguments[0]);
        int[] other = new int[1];
        Thread helper = new Thread(() -> other[0] = tally(words));
        helper.start();
        int own = tally(words);
        helper.join();
        System.exit(own == other[0] ? 0 : 1);
    }
}
