// Brings pause points into the JVMs of a user's test. It takes no JVMTI environment, as even that
// changes how the VM treats virtual threads, and it prints nothing.
#include "agents/launcher/launcher.h"
#include "agents/pause/pause.h"

#include <fcntl.h>
#include <jni.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static void arm(int folder, int driver, const void *in_libjvm) {
    char name[NAME_MAX + 1] = "";
    if (recv(driver, name, NAME_MAX, 0) <= 0) {
        return;
    }
    int file = openat(folder, name, O_RDWR | O_CLOEXEC);
    pause_table *table = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    const char *obstacle = "the JVM could not map the pause table";
    if (table != MAP_FAILED) {
        pause_init(table, in_libjvm);
        obstacle = pause_arm();
    }
    launcher_say(driver, obstacle == NULL ? "" : obstacle);
}

// It never fails: without a driver, the JVM runs as it would have.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *) {
    int folder = options == NULL ? -1 : open(options, O_PATH | O_CLOEXEC);
    int driver = launcher_connect(folder, (const void *)(*vm)->GetEnv, false);
    if (driver >= 0) {
        arm(folder, driver, (const void *)(*vm)->GetEnv);
        close(driver);
    }
    if (folder >= 0) {
        close(folder);
    }
    return JNI_OK;
}
