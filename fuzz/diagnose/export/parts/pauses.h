// Holds a thread for a moment at the entry of a function of libjvm.so, as the scheduler might. The
// function's first instruction becomes a breakpoint. It needs nm and the JDK's symbols.
#pragma once
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    OTHER = 1,
    WORKER = 2,
    CONTROLLER = 4,
    TARGET = OTHER | WORKER,
    ANY = TARGET | CONTROLLER
};

typedef struct {
    const char *function;
    unsigned microseconds;
    unsigned roles;
    unsigned one_in; // holds on one hit in so many
    unsigned nth;    // or only on this hit of a trial
    unsigned after;  // only once the thread has hit the pause of this number, counted from 1
    atomic_uint hits;
} pause_rule;

#ifdef __aarch64__
typedef uint32_t pause_word;
#define PAUSE_TRAP 0xD4200000
#else
typedef uint8_t pause_word;
#define PAUSE_TRAP 0xCC
#endif

typedef struct {
    pause_word *code;
    pause_word original[2];
} pause_site;

#define PER_THREAD static _Thread_local __attribute__((tls_model("initial-exec")))
PER_THREAD unsigned pause_role = OTHER;
PER_THREAD unsigned pause_last_hit;
PER_THREAD pause_site *pause_stepped;
static pause_rule pause_rules[8];
static pause_site pause_sites[8][64];
static atomic_int pauses_are_on, pause_targets_held;

static inline void pause_follow(unsigned number) {
    pause_rule *rule = &pause_rules[number];
    if (!pauses_are_on || !(rule->roles & pause_role) ||
        (rule->after != 0 && rule->after != pause_last_hit)) {
        return;
    }
    pause_last_hit = number + 1;
    unsigned hit = ++rule->hits;
    if (rule->nth != 0 ? hit == rule->nth : rule->one_in == 0 || hit % rule->one_in == 0) {
        pause_targets_held += pause_role != CONTROLLER;
        usleep(rule->microseconds);
        pause_targets_held -= pause_role != CONTROLLER;
    }
}

static inline void pause_write(pause_word *code, pause_word word) {
    *code = word;
    __builtin___clear_cache((char *)code, (char *)(code + 1));
}

// The site at this address, if any; its rules are followed on request.
static inline pause_site *pause_site_at(uintptr_t address, int follows) {
    pause_site *found = NULL;
    for (unsigned i = 0; i < 8; i++) {
        for (pause_site *site = pause_sites[i]; site->code != NULL; site++) {
            found = (uintptr_t)site->code == address ? site : found;
            if (follows && found == site) {
                pause_follow(i);
            }
        }
    }
    return found;
}

// After the pause, the first instruction is put back for one step.
static inline void pause_on_trap(int number, siginfo_t *info, void *context) {
    (void)number;
    int saved_errno = errno;
    mcontext_t *thread = &((ucontext_t *)context)->uc_mcontext;
#ifdef __aarch64__
    // A breakpoint on the second instruction ends the step.
    (void)info;
    pause_site *site = pause_site_at(thread->pc, 1);
    int is_over = site == NULL;
    site = is_over ? pause_site_at(thread->pc - 4, 0) : site;
    pause_write(site->code + !is_over, PAUSE_TRAP);
    pause_write(site->code + is_over, site->original[is_over]);
#else
    enum {
        SINGLE_STEP = 0x100
    };
    greg_t *registers = thread->gregs;
    if (info->si_code == TRAP_TRACE) {
        pause_write(pause_stepped->code, PAUSE_TRAP);
        registers[REG_EFL] &= ~SINGLE_STEP;
        return;
    }
    pause_stepped =
        pause_site_at((uintptr_t)--registers[REG_RIP], !(registers[REG_EFL] & SINGLE_STEP));
    pause_write(pause_stepped->code, pause_stepped->original[0]);
    registers[REG_EFL] |= SINGLE_STEP;
#endif
    errno = saved_errno;
}

// `in_libjvm` is any address in that library.
static inline void pause_at(const void *in_libjvm, pause_rule rule) {
    static unsigned count;
    Dl_info libjvm;
    dladdr(in_libjvm, &libjvm);
    setenv("PAUSED_LIBRARY", libjvm.dli_fname, 1);
    setenv("PAUSED_FUNCTION", rule.function, 1);
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): the command is fixed
    FILE *symbols = popen("nm -Cp \"$PAUSED_LIBRARY\" | grep -Fi \" t $PAUSED_FUNCTION\"", "r");
    pause_site *site = pause_sites[count];
    for (char line[4096]; site < pause_sites[count] + 63 && fgets(line, sizeof line, symbols);) {
        char *rest = NULL;
        uint8_t *code = (uint8_t *)libjvm.dli_fbase + strtoul(line, &rest, 16);
        if (strchr("(\n", rest[strlen(" t ") + strlen(rule.function)]) && !strstr(line, ".cold")) {
            site->code = (pause_word *)code;
            memcpy(site++->original, code, sizeof site->original);
            size_t into_page = (uintptr_t)code % (size_t)getpagesize();
            mprotect(code - into_page, into_page + sizeof site->original,
                     PROT_READ | PROT_WRITE | PROT_EXEC);
        }
    }
    pclose(symbols);
    if (site == pause_sites[count]) {
        dprintf(1, "Nothing is proved: this JVM has no symbol for %s.\n", rule.function);
    }
    pause_rules[count++] = rule;
}

// Call it with 1 as each trial begins, and with 0 once its steps are done.
static inline void pauses_switch(int on) {
    struct sigaction action = {.sa_sigaction = pause_on_trap, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGTRAP, &action, NULL);
    for (unsigned i = 0; i < 8; i++) {
        pause_rules[i].hits = 0;
        for (pause_site *site = pause_sites[i]; site->code != NULL; site++) {
            pause_write(site->code, on ? PAUSE_TRAP : site->original[0]);
        }
    }
    pauses_are_on = on;
}

// Waits, at most about this long, until a thread that is no controller is being held.
static inline void await_pause(double microseconds) {
    for (int turns = (int)microseconds / 50; turns >= 0 && pause_targets_held == 0; turns--) {
        usleep(1);
    }
}
