#include "fuzz/run/jvm/cores.h"

#include <glib.h>

static GMutex lock;

static unsigned jvms_on[CPU_SETSIZE];

int cores_take(const cpu_set_t *allowed, int nearest) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    int best = nearest;
    unsigned fewest = G_MAXUINT;
    for (int i = 0; i < CPU_SETSIZE; i++) {
        int core = (nearest + i) % CPU_SETSIZE;
        if (CPU_ISSET(core, allowed) && jvms_on[core] < fewest) {
            best = core;
            fewest = jvms_on[core];
        }
    }
    jvms_on[best]++;
    return best;
}

void cores_give_back(int core) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    jvms_on[core]--;
}
