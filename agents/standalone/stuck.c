// No unwinder is needed: a function that is on the stack has a return address there.
#include "agents/standalone/stuck.h"

#include "agents/standalone/nm.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    STACK_WORDS = 4096,
    LONGEST_NAME_IN_SIGNATURE = 64,
};

typedef struct {
    const char *signature;
    uintptr_t libjvm_base;
    uintptr_t words[STACK_WORDS];
    bool exists;
    bool is_on_stack;
} stack_search;

// The first line of the file that holds `part`, or "".
static void read_line(const char *path, const char *part, char line[PATH_MAX]) {
    FILE *file = fopen(path, "r");
    bool found = false;
    while (file != NULL && !found && fgets(line, PATH_MAX, file) != NULL) {
        found = strstr(line, part) != NULL;
    }
    line[found ? strlen(line) : 0] = '\0';
    if (file != NULL) {
        fclose(file);
    }
}

// The kernel's line for a blocked thread ends in its stack pointer and its program counter.
static bool read_stack(stack_search *search, pid_t process, pid_t thread) {
    char path[64];
    char line[PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/%d/maps", process);
    read_line(path, "/libjvm.so", line);
    search->libjvm_base = strtoul(line, NULL, 16);
    (void)snprintf(path, sizeof path, "/proc/%d/task/%d/syscall", process, thread);
    read_line(path, " 0x", line);
    if (line[0] == '\0') {
        return false;
    }
    *strrchr(line, ' ') = '\0';
    const char *pointer = strrchr(line, ' ');
    (void)snprintf(path, sizeof path, "/proc/%d/mem", process);
    int memory = pointer == NULL ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (memory < 0) {
        return false;
    }
    bool has_read =
        pread(memory, search->words, sizeof search->words, (off_t)strtoul(pointer, NULL, 16)) > 0;
    close(memory);
    return has_read;
}

static void look_for(void *context, nm_function function) {
    stack_search *search = context;
    char part[LONGEST_NAME_IN_SIGNATURE + 2];
    int length = snprintf(part, sizeof part, "/%.*s", LONGEST_NAME_IN_SIGNATURE, function.name);
    const char *found = strstr(search->signature, part);
    if (found == NULL || (found[length] != '/' && found[length] != '\0')) {
        return;
    }
    search->exists = true;
    for (unsigned i = 0; i < STACK_WORDS; i++) {
        search->is_on_stack |=
            search->words[i] - (search->libjvm_base + function.offset) <= function.size;
    }
}

// 0 where threads have no names, as on JDK 8.
static pid_t vm_thread_of(pid_t process) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *tasks = opendir(path);
    pid_t found = 0;
    for (const struct dirent *task; tasks != NULL && (task = readdir(tasks)) != NULL;) {
        char line[PATH_MAX];
        pid_t thread = (pid_t)strtol(task->d_name, NULL, 10);
        (void)snprintf(path, sizeof path, "/proc/%d/task/%d/comm", process, thread);
        read_line(path, "VM Thread", line);
        found = line[0] == '\0' ? found : thread;
    }
    if (tasks != NULL) {
        closedir(tasks);
    }
    return found;
}

// A call that waits for a VM operation is named after that operation.
bool stuck_as_in(const char *signature, const child *jvm, pid_t thread) {
    stack_search search = {.signature = signature};
    const pid_t suspects[] = {thread, vm_thread_of(jvm->pid)};
    for (unsigned i = 0; i < 2 && !search.is_on_stack; i++) {
        memset(search.words, 0, sizeof search.words);
        if (read_stack(&search, jvm->pid, suspects[i])) {
            nm_each(jvm->shared->libjvm, look_for, &search);
        }
    }
    if (!search.exists) {
        puts("Note: the stack of the thread that hangs could not be compared with the signature.");
    }
    return search.is_on_stack || !search.exists;
}
