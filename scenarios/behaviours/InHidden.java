package jvmtifuzz;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Calls through a hidden class, which before JDK 15 is an anonymous one, and often makes a new
 * one.
 */
final class InHidden extends Scope {
    interface Caller {
        void call(Behaviour inner, Worker worker);
    }

    private static volatile Caller shared = define();

    @Override
    void lap(Worker worker) {
        if ((worker.choice & 1023) == 0) {
            shared = define();
        }
        Caller caller = shared;
        worker.keep(caller);
        caller.call(inner, worker);
    }

    private static Caller define() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType call = MethodType.methodType(void.class, Behaviour.class, Worker.class);
        try {
            return (Caller)LambdaMetafactory
                .metafactory(
                    lookup, "call", MethodType.methodType(Caller.class), call,
                    lookup.findVirtual(Behaviour.class, "lap", call.dropParameterTypes(0, 1)), call)
                .getTarget()
                .invokeExact();
        } catch (Error stop) {
            throw stop;
        } catch (Throwable cause) {
            throw new IllegalStateException(cause);
        }
    }
}
