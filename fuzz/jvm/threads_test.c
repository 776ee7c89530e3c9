#include "fuzz/jvm/threads.h"

#include "fuzz/testing/unit.h"

#include <glib.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static char state_of(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return strrchr(text, ')')[2];
}

static void await_state(pid_t pid, char state) {
    while (state_of(pid) != state) {
        g_usleep(1000);
    }
}

static pid_t start_sleeper(bool has_time_out) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sem_t never;
        sem_init(&never, 0, 0);
        for (;;) {
            (void)(has_time_out
                       ? sem_timedwait(&never, &(struct timespec){.tv_sec = time(NULL) + 3600})
                       : sem_wait(&never));
        }
    }
    await_state(child, 'S');
    return child;
}

static void end_sleeper(pid_t child) {
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

TEST(a_sleep_with_a_time_out_proves_nothing) {
    pid_t child = start_sleeper(true);
    assert_int_equal(threads_all_asleep(child), 0);
    end_sleeper(child);
}

TEST(a_sleep_without_one_gives_a_number_that_lasts_until_the_thread_runs) {
    pid_t child = start_sleeper(false);
    g_autofree char *path = g_strdup_printf("/proc/%d/syscall", child);
    g_autofree char *call = NULL;
    if (!g_file_get_contents(path, &call, NULL, NULL) || threads_times(child, child).turns == 0) {
        end_sleeper(child);
        skip(); // this kernel does not say
    }
    // The state changes a moment before the thread has left its core.
    uint64_t first = 0;
    for (unsigned looks = 0; first == 0 && looks < 10 * 1000; looks++) {
        g_usleep(1000);
        first = threads_all_asleep(child);
    }
    assert_int_not_equal(first, 0);
    assert_int_equal(threads_all_asleep(child), first);
    kill(child, SIGSTOP);
    await_state(child, 'T');
    assert_int_equal(threads_all_asleep(child), 0);
    kill(child, SIGCONT);
    await_state(child, 'S');
    assert_int_not_equal(threads_all_asleep(child), first);
    end_sleeper(child);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sleep_with_a_time_out_proves_nothing),
        cmocka_unit_test(a_sleep_without_one_gives_a_number_that_lasts_until_the_thread_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
