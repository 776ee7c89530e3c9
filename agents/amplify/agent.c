// Brings pause points into the JVMs of a user's test. It prints nothing, and takes a JVMTI
// environment only for places in Java code, as even that changes how the VM treats virtual threads.
#include "agents/amplify/java_places.h"
#include "agents/launcher/launcher.h"
#include "agents/pause/pause.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static amplify_table *table;

// The thread dump finds this thread where it is now, or as it comes back from the VM to that frame.
static void bear_witness(void) {
    static atomic_uint holds;
    unsigned hold = ++holds;
    struct sigaction quit;
    sigaction(SIGQUIT, NULL, &quit);
    bool is_due = __builtin_popcount(hold) == 1 && __builtin_ctz(hold) % 2 == 0;
    uint32_t index = is_due && quit.sa_handler != SIG_DFL ? table->witness_count++ : MAX_WITNESSES;
    if (index < MAX_WITNESSES) {
        table->witnesses[index] = (witness){getpid(), gettid()};
        kill(getpid(), SIGQUIT);
        nanosleep(&(struct timespec){.tv_nsec = MAX_STEP_TIME}, NULL);
    }
}

static void arm(JavaVM *vm, int folder, int driver) {
    char name[NAME_MAX + 1] = "";
    if (recv(driver, name, NAME_MAX, 0) <= 0) {
        return;
    }
    int file = openat(folder, name, O_RDWR | O_CLOEXEC);
    void *mapped = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped == MAP_FAILED) {
        launcher_say(driver, "the JVM could not map the pause table");
        return;
    }
    table = mapped;
    // The test would load its own libraries too late for their traps.
    bool needs_libraries = table->pauses.watch != WATCH_OFF;
    for (uint32_t i = 0; i < table->pauses.rule_site_count; i++) {
        needs_libraries |= table->pauses.rule_sites[i].library != 0;
    }
    for (uint32_t i = 0; needs_libraries && i < table->pauses.agent_count; i++) {
        dlopen(table->pauses.agents[i], RTLD_LAZY);
    }
    pause_init(&table->pauses, (const void *)(*vm)->GetEnv);
    pause_before_holding(table->wants_witnesses ? bear_witness : NULL);
    if (table->surveys_java || table->java_rules != 0) {
        java_places_start(vm, table);
    }
    const char *obstacle = pause_arm();
    launcher_say(driver, obstacle == NULL ? "" : obstacle);
}

// It never fails: without a driver, the JVM runs as it would have.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *) {
    int folder = options == NULL ? -1 : open(options, O_PATH | O_CLOEXEC);
    int driver = launcher_connect(folder, (const void *)(*vm)->GetEnv, false);
    if (driver >= 0) {
        arm(vm, folder, driver);
        close(driver);
    }
    if (folder >= 0) {
        close(folder);
    }
    return JNI_OK;
}

static int list_library(struct dl_phdr_info *library, size_t, void *) {
    uint32_t index = *library->dlpi_name != '\0' ? table->library_count++ : MAX_LISTED_LIBRARIES;
    if (index < MAX_LISTED_LIBRARIES &&
        realpath(library->dlpi_name, table->libraries[index]) == NULL) {
        *table->libraries[index] = '\0';
    }
    return 0;
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *) {
    if (table != NULL) {
        dl_iterate_phdr(list_library, NULL);
    }
}
