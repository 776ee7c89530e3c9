// Arms the table in the file that the options name. With "crash" in that name, the JVM then
// faults in a VM function.
#include "agents/pause/pause.h"

#include <fcntl.h>
#include <jvmti.h>
#include <string.h>
#include <sys/mman.h>

static void JNICALL crash(jvmtiEnv *jvmti, JNIEnv *, jthread thread) {
    (*jvmti)->GetThreadState(jvmti, thread, (jint *)16);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *) {
    pause_table *table = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED,
                              open(options, O_RDWR | O_CLOEXEC), 0);
    jvmtiEnv *jvmti = NULL;
    if (table == MAP_FAILED || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        return JNI_ERR;
    }
    if (strstr(options, "crash") != NULL) {
        jvmtiEventCallbacks callbacks = {.VMInit = crash};
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    }
    pause_init(table, (const void *)(*vm)->GetEnv);
    return pause_arm() == NULL ? JNI_OK : JNI_ERR;
}
