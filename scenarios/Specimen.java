package jvmtifuzz;

/** The class that the agent's queries describe. It knows every member, so change both together. */
final class Specimen implements Runnable, Cloneable {
    static volatile long counter;

    static int sum(int first, long second) {
        return first + (int)second;
    }

    @Override
    public native void run();
}
