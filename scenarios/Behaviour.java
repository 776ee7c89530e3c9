package jvmtifuzz;

/**
 * Something that a worker does in one lap.
 *
 * <p>The checker relies on three rules. A method that has a return instruction never ends by an
 * exception. A static method whose first parameter is an int does no harm whatever value a debugger
 * puts there. Where a behaviour uses the library, the scheduler or the shared monitor, its lap()
 * begins by adding one to Worker.entries.
 */
abstract class Behaviour {
    abstract void lap(Worker worker);
}
