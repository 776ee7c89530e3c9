import com.sun.jdi.Bootstrap;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import java.util.Map;

/** What the JDI tests share. Each launches its debuggee in a JVM of its own. */
final class Debugger {
    private Debugger() {
    }

    static VirtualMachine launch(Class<?> main) throws Exception {
        LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("main").setValue(main.getName());
        arguments.get("options").setValue("-cp \"" + System.getProperty("java.class.path") + "\"");
        VirtualMachine debuggee = connector.launch(arguments);
        debuggee.eventQueue().remove().resume();
        return debuggee;
    }

    static ThreadReference awaitThread(VirtualMachine debuggee, String name) throws Exception {
        for (;; Thread.sleep(5)) {
            for (ThreadReference thread : debuggee.allThreads()) {
                if (thread.name().equals(name)) {
                    return thread;
                }
            }
        }
    }

    /** The next event of this kind, or null if a second passes without one. */
    static <T extends Event> T awaitEvent(VirtualMachine debuggee, Class<T> kind) throws Exception {
        for (EventSet events; (events = debuggee.eventQueue().remove(1000)) != null;) {
            for (Event event : events) {
                if (kind.isInstance(event)) {
                    return kind.cast(event);
                }
            }
        }
        return null;
    }
}
