import java.util.concurrent.ThreadFactory;

/** What the flaky tests need from their agent and from JDK 21. */
final class Jvmti {
    static final int SINGLE_STEP = 60;
    static final int FRAME_POP = 61;
    static final int METHOD_ENTRY = 65;

    private Jvmti() {
    }

    static native boolean suspend(Thread thread);

    static native boolean resume(Thread thread);

    static native boolean isSuspended(Thread thread);

    static native void setEvent(Thread thread, int event, boolean on);

    /** False unless the top frame is of that method and the request is accepted. */
    static native boolean notifyFramePop(Thread thread, String method);

    /** Counts the events for the method of the latest request. */
    static native int framePops();

    static ThreadFactory virtualThreads() throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory)Class.forName("java.lang.Thread$Builder")
            .getMethod("factory")
            .invoke(builder);
    }
}
