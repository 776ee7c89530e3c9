package jvmtifuzz;

/** Passes each primitive type through one of Act's fields, by JNI. */
final class JniFields extends Behaviour {
    private static final int TYPES = 8;
    private static final int PASS_BY_JNI = 15;

    static {
        // Its initializer shows the agent the fields.
        new Act();
    }

    @Override
    void lap(Worker worker) {
        Act.Fields fields = new Act.Fields();
        Actions.begins(worker.slot, PASS_BY_JNI);
        Actions.ends(worker.slot, PASS_BY_JNI,
                     pass(fields, (worker.choice >> 8) % TYPES, worker.choice - 1000));
    }

    /** As Act's action of this number does. */
    private static native int pass(Act.Fields fields, int type, int value);
}
