package jvmtifuzz;

import java.util.ArrayList;
import java.util.List;

/** A behaviour that runs another inside itself. It does not add to Worker.entries. */
abstract class Scope extends Behaviour implements Cloneable {
    private static final class Nothing extends Behaviour {
        @Override
        void lap(Worker worker) {
        }
    }

    Behaviour inner;

    /** Each part that is no scope, inside all those that are. The first is the outermost. */
    static Behaviour[] nest(Behaviour[] parts) {
        List<Behaviour> programs = new ArrayList<>();
        for (Behaviour part : parts) {
            if (!(part instanceof Scope)) {
                programs.add(wrap(part, parts));
            }
        }
        if (programs.isEmpty()) {
            programs.add(wrap(new Nothing(), parts));
        }
        return programs.toArray(new Behaviour[0]);
    }

    private static Behaviour wrap(Behaviour innermost, Behaviour[] parts) {
        Behaviour program = innermost;
        for (int i = parts.length - 1; i >= 0; i--) {
            if (parts[i] instanceof Scope) {
                program = ((Scope)parts[i]).around(program);
            }
        }
        return program;
    }

    private Scope around(Behaviour inside) {
        try {
            Scope copy = (Scope)clone();
            copy.inner = inside;
            return copy;
        } catch (CloneNotSupportedException cause) {
            throw new IllegalStateException(cause);
        }
    }
}
