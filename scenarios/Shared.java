package jvmtifuzz;

import java.util.Arrays;
import java.util.ServiceLoader;
import java.util.concurrent.ThreadFactory;

/** What the workers of a trial share. The coordinator calls these methods through JNI. */
final class Shared {
    static volatile boolean running;

    /** New for each trial, so that its inflation races too. */
    static volatile Object monitor = new Object();

    /** Likewise, for InLock. */
    static volatile Object lock = new Object();

    static volatile Worker[] workers = new Worker[0];

    /** Set by the agent, since this code is compiled for JDK 8. */
    static ThreadFactory virtualThreads;

    static final Stop[] stops = new Stop[1024];

    static {
        for (int i = 0; i < stops.length; i++) {
            stops[i] = new Stop(i);
        }
        // Linking a native method runs library code, in which no worker should be stopped.
        Agent.stopped(-1, 0, Thread.interrupted());
        Agent.offerCore(-1, 0);
        Agent.poppedLapEnded(-1, 0);
        Agent.inUpcall(-1);
    }

    private Shared() {
    }

    static Thread newThread(Runnable task, boolean isVirtual) {
        if (isVirtual) {
            return virtualThreads.newThread(task);
        }
        Thread thread = new Thread(task, "worker");
        thread.setDaemon(true);
        return thread;
    }

    /** Loads and links what a behaviour uses, so that no worker is held up or stopped in that. */
    static void warmUp(Behaviour behaviour) {
        int laps = behaviour instanceof Scope ? 16 : 1;
        new Worker(-1, false, new Behaviour[] {behaviour}, laps, 0).run();
    }

    static void open(Worker[] all) {
        workers = all;
        monitor = new Object();
        lock = new Object();
        running = true;
    }

    static void close() {
        running = false;
    }

    static void wakeWaiters() {
        synchronized (monitor) {
            monitor.notifyAll();
        }
    }

    /** 1 once a module provides that service. */
    static int findsRunnable() {
        return ServiceLoader.load(Runnable.class).iterator().hasNext() ? 1 : 0;
    }

    /** 1 if the current thread's group lists it. */
    static int isListed() {
        Thread[] members = new Thread[256];
        Thread.enumerate(members);
        return Arrays.asList(members).contains(Thread.currentThread()) ? 1 : 0;
    }

    static Thread anyWorker(Worker asking) {
        Worker[] all = workers;
        return asking.slot < 0 ? Thread.currentThread() : all[asking.choice % all.length].thread;
    }
}
