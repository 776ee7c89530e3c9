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
    MOST_THREADS = 256,
    LONGEST_NAME_IN_SIGNATURE = 64,
};

typedef struct {
    const char *signature;
    uintptr_t libjvm_base;
    size_t word_count;
    uintptr_t words[MOST_THREADS * STACK_WORDS];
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
static void read_stack(stack_search *search, pid_t process, const char *thread) {
    char path[PATH_MAX];
    char line[PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/%d/task/%s/syscall", process, thread);
    read_line(path, " 0x", line);
    if (line[0] == '\0') {
        return;
    }
    *strrchr(line, ' ') = '\0';
    const char *pointer = strrchr(line, ' ');
    (void)snprintf(path, sizeof path, "/proc/%d/mem", process);
    int memory = pointer == NULL ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (memory >= 0) {
        ssize_t size = pread(memory, search->words + search->word_count,
                             STACK_WORDS * sizeof(uintptr_t), (off_t)strtoul(pointer, NULL, 16));
        search->word_count += size > 0 ? (size_t)size / sizeof(uintptr_t) : 0;
        close(memory);
    }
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
    for (size_t i = 0; i < search->word_count; i++) {
        search->is_on_stack |=
            search->words[i] - (search->libjvm_base + function.offset) <= function.size;
    }
}

// A hang is named after the thread that holds up the others, which may be any.
bool stuck_as_in(const char *signature, const child *jvm) {
    static stack_search search;
    memset(&search, 0, sizeof search);
    search.signature = signature;
    char path[64];
    char line[PATH_MAX];
    (void)snprintf(path, sizeof path, "/proc/%d/maps", jvm->pid);
    read_line(path, "/libjvm.so", line);
    search.libjvm_base = strtoul(line, NULL, 16);
    (void)snprintf(path, sizeof path, "/proc/%d/task", jvm->pid);
    DIR *tasks = opendir(path);
    const struct dirent *task = NULL;
    for (unsigned i = 0; tasks != NULL && i < MOST_THREADS && (task = readdir(tasks)) != NULL;
         i++) {
        read_stack(&search, jvm->pid, task->d_name);
    }
    if (tasks != NULL) {
        closedir(tasks);
    }
    if (search.word_count > 0) {
        nm_each(jvm->shared->libjvm, look_for, &search);
    }
    if (!search.exists) {
        puts("Note: the stacks of the JVM that hangs could not be compared with the signature.");
    }
    return search.is_on_stack || !search.exists;
}
