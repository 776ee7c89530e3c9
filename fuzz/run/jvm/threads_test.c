#include "fuzz/run/jvm/threads.h"

#include "fuzz/testing/unit.h"

#include <glib.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void await_state(pid_t pid, char state) {
    while (threads_state(pid, pid) != state) {
        g_usleep(1000);
    }
}

static pid_t start_sleeper(int time_out) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sem_t never;
        sem_init(&never, 0, 0);
        for (;;) {
            (void)(time_out != 0
                       ? sem_timedwait(&never, &(struct timespec){.tv_sec = time(NULL) + time_out})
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

// The state changes a moment before the thread has left its core.
static uint64_t first_look(pid_t child, GArray *pollers) {
    g_autofree char *path = g_strdup_printf("/proc/%d/syscall", child);
    g_autofree char *call = NULL;
    if (!g_file_get_contents(path, &call, NULL, NULL) || threads_times(child, child).turns == 0) {
        end_sleeper(child);
        skip(); // this kernel does not say
    }
    uint64_t first = 0;
    for (unsigned looks = 0; first == 0 && looks < 10 * 1000; looks++) {
        g_usleep(1000);
        first = threads_all_asleep(child, pollers);
    }
    assert_int_not_equal(first, 0);
    return first;
}

TEST(a_time_out_that_is_near_makes_a_poller) {
    pid_t child = start_sleeper(5);
    g_autoptr(GArray) pollers = g_array_new(false, false, sizeof(pid_t));
    first_look(child, pollers);
    assert_int_equal(pollers->len, 1);
    assert_int_equal(g_array_index(pollers, pid_t, 0), child);
    assert_int_equal(threads_all_asleep(child, NULL), 0);
    end_sleeper(child);
}

TEST(one_that_is_far_off_is_as_good_as_none) {
    pid_t child = start_sleeper(3000);
    first_look(child, NULL);
    end_sleeper(child);
}

TEST(a_sleep_without_one_gives_a_number_that_lasts_until_the_thread_runs) {
    pid_t child = start_sleeper(0);
    uint64_t first = first_look(child, NULL);
    assert_int_equal(threads_all_asleep(child, NULL), first);
    kill(child, SIGSTOP);
    await_state(child, 'T');
    assert_int_equal(threads_all_asleep(child, NULL), 0);
    kill(child, SIGCONT);
    await_state(child, 'S');
    assert_int_not_equal(threads_all_asleep(child, NULL), first);
    end_sleeper(child);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_out_that_is_near_makes_a_poller),
        cmocka_unit_test(one_that_is_far_off_is_as_good_as_none),
        cmocka_unit_test(a_sleep_without_one_gives_a_number_that_lasts_until_the_thread_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
