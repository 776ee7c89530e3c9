package jvmtifuzz;

/** Garbage, so that collections come at any moment. */
final class Allocate extends Behaviour {
    @Override
    void lap(Worker worker) {
        worker.watched = array(worker.choice);
    }

    private static Object array(int size) {
        return new long[size & 1023];
    }
}
