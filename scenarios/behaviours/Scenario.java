package jvmtifuzz;

/** Runs the user's own Runnable, one instance of which all workers share. */
final class Scenario extends Behaviour {
    private final Runnable task = load(System.getProperty("jvmtifuzz.scenario"));

    private static Runnable load(String name) {
        try {
            Class<?> type = Class.forName(name, true, ClassLoader.getSystemClassLoader());
            return type.asSubclass(Runnable.class).getConstructor().newInstance();
        } catch (ClassNotFoundException missing) {
            reject("the class '" + name + "' is not in the scenario's jar; give its full name");
        } catch (ClassCastException | NoSuchMethodException | IllegalAccessException unfit) {
            reject("the scenario '" + name + "' must be a public Runnable with a public constructor"
                   + " that takes nothing");
        } catch (ReflectiveOperationException | LinkageError broken) {
            Throwable cause = broken.getCause() == null ? broken : broken.getCause();
            reject("the scenario '" + name + "' cannot be created: " + cause);
        }
        return null;
    }

    @Override
    void lap(Worker worker) {
        try {
            task.run();
        } catch (RuntimeException | Error failure) {
            StackTraceElement[] frames = failure.getStackTrace();
            reject("the scenario threw " + failure + (frames.length > 0 ? " at " + frames[0] : "") +
                   "; its run() must return, also when several threads call it at once");
        }
    }

    /** Ends the run with this message. */
    private static native void reject(String message);
}
