// All that the harness knows to differ between JDK releases. A release that is newer than any here
// gets the newest rules.
#pragma once

enum {
    OLDEST_RELEASE = 8,
    LATER = 1 << 20, // stands for every release to come
};

// X(ID, first release, last release, what those releases do)
#define RELEASE_TRAITS(X)                                                                          \
    X(BASICS, 0, LATER, "have what every release has")                                             \
    X(THRESHOLD_SCALING, 9, LATER, "take -XX:CompileThresholdScaling")                             \
    X(MODULES, 9, LATER, "have modules")                                                           \
    X(SAMPLED_ALLOCATIONS, 11, LATER, "have SampledObjectAlloc")                                   \
    X(CONCURRENT_COLLECTORS, 15, LATER, "have ZGC and Shenandoah")                                 \
    X(ARCHIVE_RELOCATION, 17, 28, "are known to take -XX:ArchiveRelocationMode")                   \
    X(HANDSHAKE_SUSPENSION, 17, LATER, "suspend a thread without stopping the others")             \
    X(POP_OWN_FRAME, 17, LATER, "let a thread call PopFrame on itself")                            \
    X(VIRTUAL_THREADS, 19, LATER, "have virtual threads")                                          \
    X(VIRTUAL_PREVIEW, 19, 20,                                                                     \
      "have them as a preview, with no StopThread or PopFrame, and with the events of platform "   \
      "threads")                                                                                   \
    X(DEFLATION_INTERVAL, 21, LATER, "take -XX:GuaranteedAsyncDeflationInterval")                  \
    X(DEFERRED_SUSPENSION, 22, LATER, "defer a suspension in VirtualThread's critical sections")   \
    X(UNMOUNT_AT_MONITORS, 24, LATER, "unmount a virtual thread that waits for a monitor")         \
    X(MONITOR_TABLE_FLAG, 24, 27, "take -XX:+UseObjectMonitorTable")                               \
    X(CLEAR_FRAME_POPS, 25, LATER, "have ClearAllFramePops")                                       \
    X(DUPLICATE_FRAME_POPS, 25, LATER, "refuse a second FramePop request for a frame")             \
    X(QUEUED_STOPS, 0, 13, "return from StopThread while the stop waits for the VM thread")        \
    X(STOP_INTERRUPTS, 0, 25, "leave a platform thread interrupted after a stop")                  \
    X(OWN_STOP_REFUSED, 28, LATER, "may refuse a virtual thread's stop of itself")

#define AS_ENUM(ID, ...) RELEASE_##ID,
typedef enum {
    RELEASE_TRAITS(AS_ENUM) RELEASE_TRAIT_COUNT
} release_trait;
#undef AS_ENUM

#define AS_RELEASE_RANGE(ID, first, last, text) {first, last},

// `release` may be JVMTI's major version, which is 1 on JDK 8.
static inline bool release_has(int release, release_trait trait) {
    static const int ranges[RELEASE_TRAIT_COUNT][2] = {RELEASE_TRAITS(AS_RELEASE_RANGE)};
    return release >= ranges[trait][0] && release <= ranges[trait][1];
}
