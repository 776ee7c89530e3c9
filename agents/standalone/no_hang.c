// This finding is no hang, so no stack is ever compared.
#include "agents/standalone/stuck.h"

bool stuck_as_in(const char *signature, const child *jvm) {
    (void)signature, (void)jvm;
    return false;
}
