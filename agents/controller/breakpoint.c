#include "agents/controller/breakpoint.h"

#include "agents/controller/methods.h"

#include <classfile_constants.h>

code_position breakpoint_position;

// A frame that is cut short there has a monitor to release, and a finally block to skip.
void breakpoint_locate(JNIEnv *jni, jclass debuggee) {
    jmethodID method =
        JNI(jni, GetStaticMethodID, debuggee, "subject", "(ILjvmtifuzz/Worker;)Ljava/lang/Object;");
    uint16_t number = method_find(method);
    jlocation locking = method_find_opcode(number, JVM_OPC_monitorenter);
    if (locking >= 0) {
        agent.shared->methods.entries[number].traits |= METHOD_SUBJECT;
        breakpoint_position = (code_position){method, locking + 1};
    }
}
