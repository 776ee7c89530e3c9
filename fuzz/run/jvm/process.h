// One JVM process and its channel. One of the harness's own dies with the thread that started it.
#pragma once

#include "fuzz/run/jvm/launch.h"
#include "fuzz/run/trace/channel.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    bool in_program;  // the user's command has started it, and its status is not known
    bool is_ready;    // only there: it has asked for its first plan
    bool has_symbols; // its pause table has been prepared
    int core;         // to which it is confined, or -1
    bool ended;
    int exit_status; // once it has ended: its status, or minus the signal
    channel *shared;
    int socket;
    int output;
    off_t output_seen; // in a crash, where the report begins
    bool is_crashing;
    char *error_file;

    // Only in a program: a thread that was waiting in an agent at the last look.
    int64_t next_look;
    pid_t waiter;
    int64_t turns_of_waiter;
} jvm_process;

typedef enum {
    HEARD_NOTHING, // for one beat
    HEARD_TURN,    // it has started, or finished a trial
    HEARD_END,
} jvm_news;

enum {
    BEAT_MILLISECONDS = 10,
};

// The JVM takes its settings from `first`, and `folder` is its working directory.
jvm_process *process_start(const jdk *target, const plan *first, const launch_extras *extras,
                           const char *folder, GError **error);

// Sends a channel to a JVM of the user's command, which has called from `socket`. It takes that,
// and a copy of `output`. With a socket of -1, the result stands for no JVM, and has ended.
jvm_process *process_admit(pid_t pid, int socket, const plan *first, const launch_extras *extras,
                           const char *folder, int output, GError **error);

// Removes what the JVM has left, and kills one of the harness's own first.
void process_free(jvm_process *self);

// Has it run the plan that is in its channel.
void process_give_turn(jvm_process *self);

jvm_news process_listen(jvm_process *self);

void process_signal(const jvm_process *self, int signal_number);

// Whether a signal or a debugger has stopped it.
bool process_is_stopped(const jvm_process *self);

// Whether it has begun a crash report. This is cheap while it prints nothing.
bool process_is_crashing(jvm_process *self);

// Its crash report, as far as it has been written; or NULL. Free it.
char *process_crash_report(jvm_process *self);

// A file in memory for what processes print, or -1.
int process_open_output(void);

// Frees the memory of all but the end of the output before this offset.
void process_trim_output(const jvm_process *self, off_t offset);

off_t process_output_size(const jvm_process *self);

// What it has printed from `offset` on, but for a crash report; of a flood, only the end.
// Free it.
char *process_output(const jvm_process *self, off_t offset);
