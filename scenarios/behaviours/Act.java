package jvmtifuzz;

/** Actions of plain bytecode, each of which owes certain events. */
final class Act extends Behaviour {
    /** The agent may watch these. */
    static final class Fields {
        boolean aBoolean;
        byte aByte;
        char aChar;
        short aShort;
        int aInt;
        long aLong;
        float aFloat;
        double aDouble;
    }

    private static final int ACTIONS = 9;

    static {
        bind(new Fields(), Thrown.INSTANCE);
    }

    @Override
    void lap(Worker worker) {
        int action = (worker.choice >> 8) % ACTIONS;
        Fields fields = new Fields();
        Actions.begins(worker.slot, action);
        Actions.ends(worker.slot, action, perform(fields, action, worker.choice - 1000));
    }

    private static int perform(Fields fields, int action, int value) {
        switch (action) {
        case 0:
            return passBoolean(fields, (value & 1) != 0) ? 1 : 0;
        case 1:
            return passByte(fields, (byte)value);
        case 2:
            return passChar(fields, (char)value);
        case 3:
            return passShort(fields, (short)value);
        case 4:
            return passInt(fields, value);
        case 5:
            return (int)(passLong(fields, (long)value << 32) >> 32);
        case 6:
            return (int)passFloat(fields, value);
        case 7:
            return (int)passDouble(fields, value);
        default:
            return catchFromCallee();
        }
    }

    static boolean passBoolean(Fields fields, boolean value) {
        fields.aBoolean = value;
        return fields.aBoolean;
    }

    static byte passByte(Fields fields, byte value) {
        fields.aByte = value;
        return fields.aByte;
    }

    static char passChar(Fields fields, char value) {
        fields.aChar = value;
        return fields.aChar;
    }

    static short passShort(Fields fields, short value) {
        fields.aShort = value;
        return fields.aShort;
    }

    static int passInt(Fields fields, int value) {
        fields.aInt = value;
        return fields.aInt;
    }

    static long passLong(Fields fields, long value) {
        fields.aLong = value;
        return fields.aLong;
    }

    static float passFloat(Fields fields, float value) {
        fields.aFloat = value;
        return fields.aFloat;
    }

    static double passDouble(Fields fields, double value) {
        fields.aDouble = value;
        return fields.aDouble;
    }

    static int catchFromCallee() {
        try {
            calleeThrows();
            return 0;
        } catch (Thrown expected) {
            return 1;
        }
    }

    private static void calleeThrows() {
        throw Thrown.INSTANCE;
    }

    private static native void bind(Fields sample, Thrown thrown);
}
