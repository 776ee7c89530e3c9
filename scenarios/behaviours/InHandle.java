package jvmtifuzz;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls through a method handle, or by reflection. */
final class InHandle extends Scope {
    private final Method method = Behaviour.class.getDeclaredMethod("lap", Worker.class);
    private final MethodHandle handle = MethodHandles.lookup().unreflect(method);

    InHandle() throws ReflectiveOperationException {
    }

    @Override
    void lap(Worker worker) {
        try {
            if ((worker.choice >> 18 & 1) == 0) {
                handle.invokeExact(inner, worker);
            } else {
                method.invoke(inner, worker);
            }
        } catch (InvocationTargetException wrapper) {
            throw (Error)wrapper.getCause();
        } catch (Error stop) {
            throw stop;
        } catch (Throwable cause) {
            throw new IllegalStateException(cause);
        }
    }
}
