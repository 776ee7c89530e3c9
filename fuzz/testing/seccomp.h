// Runs a command for which some system calls fail.
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Returns only if that cannot be done, with a status that the command never has.
static inline int exec_with_filter(struct sock_filter *rules, unsigned short count,
                                   char **command) {
    enum {
        CANNOT_EXECUTE = 126
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){count, rules}) == 0) {
        execv(command[0], command);
    }
    return CANNOT_EXECUTE;
}
