// The native half of Failing.java.
#include <jvmti.h>

static jint *volatile nowhere = (jint *)8;

JNIEXPORT void JNICALL Java_Failing_crashAgent(JNIEnv *, jclass) {
    *nowhere = 1;
}

JNIEXPORT void JNICALL Java_Failing_crashVm(JNIEnv *jni, jclass) {
    JavaVM *vm = NULL;
    jvmtiEnv *jvmti = NULL;
    (*jni)->GetJavaVM(jni, &vm);
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->GetFrameCount(jvmti, NULL, nowhere);
}

JNIEXPORT void JNICALL Java_Failing_complain(JNIEnv *jni, jclass) {
    (*jni)->FatalError(jni, "event 12 came twice");
}
