import com.sun.jdi.PrimitiveValue;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.StepEvent;
import com.sun.jdi.request.MethodEntryRequest;
import com.sun.jdi.request.StepRequest;

/** JDK-8340698: a debugger pauses a busy thread and steps out of the very call that it is in. */
public final class StepOut {
    private static final int ROUNDS = 3;

    private StepOut() {
    }

    /** The debuggee. */
    public static final class Busy {
        private static long sum;
        private static int calls;

        private Busy() {
        }

        private static void work() {
            for (int i = 0; i < 60_000; i++) {
                sum += i;
            }
        }

        public static void main(String[] arguments) {
            Thread.currentThread().setName("busy");
            while (true) {
                work();
                calls++;
            }
        }
    }

    private static int calls(ThreadReference thread) throws Exception {
        ReferenceType busy = thread.frame(0).location().declaringType();
        return ((PrimitiveValue)busy.getValue(busy.fieldByName("calls"))).intValue();
    }

    private static void stepOut(VirtualMachine debuggee, ThreadReference thread) throws Exception {
        int before = calls(thread);
        StepRequest step = debuggee.eventRequestManager().createStepRequest(
            thread, StepRequest.STEP_LINE, StepRequest.STEP_OUT);
        step.setSuspendPolicy(StepRequest.SUSPEND_EVENT_THREAD);
        step.enable();
        thread.resume();
        if (Debugger.awaitEvent(debuggee, StepEvent.class) == null || calls(thread) != before) {
            throw new AssertionError("the step ran past the caller");
        }
        debuggee.eventRequestManager().deleteEventRequest(step);
    }

    public static void main(String[] arguments) throws Exception {
        VirtualMachine debuggee = Debugger.launch(Busy.class);
        try {
            ThreadReference thread = Debugger.awaitThread(debuggee, "busy");
            MethodEntryRequest elsewhere =
                debuggee.eventRequestManager().createMethodEntryRequest();
            elsewhere.addClassFilter("NotLoaded");
            elsewhere.enable();
            for (int round = 0; round < ROUNDS; round++) {
                Thread.sleep(10);
                thread.suspend();
                if (thread.frame(0).location().method().name().equals("work")) {
                    stepOut(debuggee, thread);
                }
                thread.resume();
            }
        } finally {
            debuggee.process().destroyForcibly();
        }
    }
}
