// Pause points on this test's own code.
#include "agents/pause/pause.h"

#include "fuzz/base/duration.h"
#include "fuzz/run/cpu/cpu.h"
#include "fuzz/run/symbols/decoder.h"
#include "fuzz/testing/unit.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// In assembly, so that no compiler changes their first instructions.
long copied_increment(long value);
long stepped_load(const long *address);
void take_mutex(const void *mutex);
void release_mutex(const void *mutex);
void report_crash(void);
void foreign_trap(void);
long other_load(const long *address);
#ifdef __aarch64__
__asm__(".pushsection .text\n"
        "copied_increment: add x0, x0, 1; ret\n"
        "stepped_load: ldr x0, [x0]; ret\n"
        "other_load: ldr x0, [x0]; ret\n"
        "take_mutex: nop; ret\n"
        "release_mutex: nop; ret\n"
        "report_crash: ret\n"
        "foreign_trap: brk 0; ret\n"
        ".popsection");
#else
__asm__(".pushsection .text\n"
        "other_load: mov (%rdi), %rax; ret\n"
        "copied_increment: lea 1(%rdi), %rax; ret\n"
        "stepped_load: mov (%rdi), %rax; ret\n"
        "take_mutex: nop; ret\n"
        "release_mutex: nop; ret\n"
        "report_crash: ret\n"
        "foreign_trap: int3; ret\n"
        ".popsection");
#endif

static pause_table table;
static volatile sig_atomic_t foreign_traps;

static bool is_trapped(const void *function) {
    return *(const volatile cpu_word *)function == CPU_TRAP;
}

static pause_site site_of(const void *function, unsigned owner) {
    pause_site site = {.offset = (uint32_t)((uintptr_t)function - _r_debug.r_map->l_addr),
                       .owner = (uint16_t)owner};
    decoder *describer = decoder_new();
    decoder_describe(describer, function, 15, true, &site);
    decoder_free(describer);
    return site;
}

static void add_rule(const void *function, plan_pause rule) {
    table.rule_sites[table.rule_site_count++] = site_of(function, table.rule_count);
    table.rules[table.rule_count++] = rule;
}

static int new_trial(void **) {
    pause_disarm();
    pause_set_controller(false);
    table.rule_count = table.rule_site_count = table.watch = 0;
    memset(table.counts, 0, sizeof table.counts);
    table.seen[0] = table.seen[1] = 0;
    table.watch_hits[0] = table.watch_hits[1] = 0;
    return 0;
}

static void call_both(long times) {
    for (long i = 0; i < times; i++) {
        assert_int_equal(copied_increment(i), i + 1);
        assert_int_equal(stepped_load(&i), i);
    }
}

// Runs in a child, and returns its wait status.
static int status_of(void (*action)(void)) {
    pid_t child = fork();
    if (child == 0) {
        action();
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

static void trap_with_no_handler(void) {
    prctl(PR_SET_DUMPABLE, 0);
    (void)signal(SIGTRAP, SIG_DFL);
    table.watch = WATCH_ONCE;
    pause_arm();
    foreign_trap();
}

static void arm_for_another_build(void) {
    table.code_size = 1;
    table.watch = WATCH_ONCE;
    _exit(pause_arm() == NULL || is_trapped(copied_increment));
}

// These three need a process in which nothing has been armed yet.
TEST(an_empty_table_leaves_signals_alone) {
    struct sigaction before;
    struct sigaction after;
    sigaction(SIGTRAP, NULL, &before);
    assert_null(pause_arm());
    sigaction(SIGTRAP, NULL, &after);
    assert_ptr_equal(before.sa_handler, after.sa_handler);
}

TEST(a_foreign_trap_with_no_handler_still_kills) {
    int status = status_of(trap_with_no_handler);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTRAP);
}

TEST(a_table_for_another_build_is_refused) {
    assert_int_equal(status_of(arm_for_another_build), 0);
}

TEST(a_foreign_trap_is_passed_on) {
    table.watch = WATCH_ONCE;
    assert_null(pause_arm());
    foreign_trap();
    assert_int_equal(raise(SIGTRAP), 0);
    assert_int_equal(foreign_traps, 2);
}

TEST(rules_fire_on_the_nth_hit_or_by_chance) {
    add_rule(copied_increment, (plan_pause){.one_in = 1, .nth = 3});
    add_rule(stepped_load, (plan_pause){.one_in = 4});
    pause_arm();
    call_both(2);
    assert_int_equal(table.counts[0].fires, 0);
    call_both(998);
    assert_int_equal(table.counts[0].fires, 1);
    assert_int_equal(table.counts[0].hits, 1000);
    assert_int_equal(table.counts[1].hits, 1000);
    assert_true(table.counts[1].fires > 200 && table.counts[1].fires < 300);
}

TEST(rules_keep_to_their_role) {
    add_rule(copied_increment, (plan_pause){.role = ROLE_CONTROLLER});
    add_rule(copied_increment, (plan_pause){.role = ROLE_TARGET});
    add_rule(copied_increment, (plan_pause){.role = ROLE_ANY});
    pause_arm();
    call_both(1);
    pause_set_controller(true);
    call_both(2);
    assert_int_equal(table.counts[0].hits, 2);
    assert_int_equal(table.counts[1].hits, 1);
    assert_int_equal(table.counts[2].hits, 3);
}

static void *increment(void *unused) {
    copied_increment(0);
    return unused;
}

TEST(after_needs_the_marker_in_this_thread_and_trial) {
    add_rule(stepped_load, (plan_pause){0});
    add_rule(copied_increment, (plan_pause){.after = 1});
    pause_arm();
    call_both(2);
    g_thread_join(g_thread_new("other", increment, NULL));
    assert_int_equal(table.counts[1].hits, 1);
    pause_disarm();
    pause_arm();
    copied_increment(0);
    assert_int_equal(table.counts[1].hits, 1);
}

TEST(a_pause_lasts_its_time_and_leaves_no_trace) {
    add_rule(copied_increment, (plan_pause){.time = 2 * MILLISECOND, .until_operation = true});
    pause_arm();
    int slack = prctl(PR_GET_TIMERSLACK);
    int64_t start = monotonic_now();
    errno = EDOM;
    copied_increment(0);
    assert_int_equal(errno, EDOM);
    assert_true(monotonic_now() - start >= 2 * MILLISECOND);
    assert_int_equal(prctl(PR_GET_TIMERSLACK), slack);
}

// Whether `release` can end a pause before its time. A busy machine may take many tries.
static bool ends_early(bool until_operation, void (*release)(void)) {
    for (int try = 0; try < 500; try++) {
        new_trial(NULL);
        add_rule(copied_increment,
                 (plan_pause){.time = MAX_STEP_TIME, .until_operation = until_operation});
        pause_arm();
        int64_t start = monotonic_now();
        GThread *held = g_thread_new("held", increment, NULL);
        while (table.counts[0].fires == 0) {
            g_usleep(100);
        }
        release();
        g_thread_join(held);
        if (monotonic_now() - start < MAX_STEP_TIME) {
            return true;
        }
    }
    return false;
}

static void operate(void) {
    pause_operation_begins();
    pause_operation_ends();
}

TEST(an_operation_or_disarming_releases_a_thread) {
    assert_true(ends_early(true, operate));
    assert_true(ends_early(true, pause_disarm));
    assert_true(ends_early(false, pause_disarm));
}

TEST(watching_once_records_the_first_hit) {
    table.watch = WATCH_ONCE;
    pause_arm();
    g_usleep(1 + (PAUSE_JUST_ENDED / MICROSECOND));
    call_both(5);
    assert_int_equal(table.watch_hits[0], 1);
    assert_int_equal(table.seen[0], SEEN_TARGET_APART);
    assert_false(is_trapped(copied_increment));
    pause_disarm();
    pause_arm();
    assert_false(is_trapped(copied_increment));
}

TEST(rewatching_counts_afresh_and_keeps_what_was_seen) {
    table.watch = 2;
    pause_arm();
    g_usleep(1 + (PAUSE_JUST_ENDED / MICROSECOND));
    call_both(5);
    pause_rewatch();
    pause_set_controller(true);
    pause_operation_begins();
    call_both(5);
    pause_operation_ends();
    assert_int_equal(table.watch_hits[1], 2);
    assert_int_equal(table.seen[1], SEEN_TARGET_APART | SEEN_CONTROLLER_DURING);
}

TEST(what_runs_under_a_mutex_is_told_apart) {
    static const char mutexes[2];
    table.watch_sites[table.watch_site_count++] = site_of(take_mutex, SITE_OF_LOCK);
    table.watch_sites[table.watch_site_count++] = site_of(release_mutex, SITE_OF_UNLOCK);
    table.watch = WATCH_ALWAYS;
    pause_arm();
    pause_set_controller(true);
    take_mutex(&mutexes[0]);
    take_mutex(&mutexes[1]);
    release_mutex(&mutexes[1]);
    long value = copied_increment(0);
    release_mutex(&mutexes[0]);
    stepped_load(&value);
    assert_true(table.seen[0] & SEEN_LOCKED);
    assert_false(table.seen[1] & SEEN_LOCKED);
}

static void *work(void *unused) {
    pause_set_worker();
    copied_increment(0);
    return unused;
}

TEST(a_worker_that_is_held_shows) {
    add_rule(copied_increment, (plan_pause){.role = ROLE_WORKER, .time = MAX_STEP_TIME});
    pause_arm();
    copied_increment(0);
    assert_int_equal(table.counts[0].fires, 0);
    for (bool seen = false; !seen;) {
        GThread *worker = g_thread_new("worker", work, NULL);
        g_usleep(MAX_STEP_TIME / MICROSECOND / 4);
        seen = pause_holds_target();
        g_thread_join(worker);
    }
    assert_false(pause_holds_target());
}

TEST(watching_always_records_every_hit) {
    table.watch = WATCH_ALWAYS;
    pause_arm();
    for (int i = 0; i < 1000; i++) {
        operate();
        call_both(1);
    }
    assert_int_equal(table.watch_hits[0], 1000);
    assert_int_equal(table.watch_hits[1], 1000);
    assert_true(table.seen[0] & SEEN_TARGET_AFTER);
    pause_disarm();
    assert_false(is_trapped(copied_increment));
    assert_false(is_trapped(stepped_load));
}

static void *call_until_stopped(void *stop) {
    bool right = true;
    for (long i = 0; !*(atomic_bool *)stop; i++) {
        right &= copied_increment(i) == i + 1 && stepped_load(&i) == i;
    }
    return right ? stop : NULL;
}

TEST(arming_is_safe_while_threads_run) {
    add_rule(copied_increment, (plan_pause){.time = MICROSECOND, .one_in = 8});
    add_rule(stepped_load, (plan_pause){0});
    int foreign_before = foreign_traps;
    atomic_bool stop = false;
    GThread *threads[3];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        threads[i] = g_thread_new("caller", call_until_stopped, &stop);
    }
    for (unsigned trial = 0; table.counts[1].hits < 5000; trial++) {
        table.watch = trial % 3;
        pause_arm();
        call_both(trial % 2);
        pause_disarm();
    }
    stop = true;
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        assert_non_null(g_thread_join(threads[i]));
    }
    assert_int_equal(foreign_traps, foreign_before);
    assert_false(is_trapped(stepped_load));
}

static void load_and_mend(int, siginfo_t *info, void *) {
    other_load(&(long){0});
    mprotect(info->si_addr, 1, PROT_READ);
}

static void fault_while_stepping(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = load_and_mend, .sa_flags = SA_SIGINFO},
              NULL);
    add_rule(stepped_load, (plan_pause){0});
    add_rule(other_load, (plan_pause){0});
    pause_arm();
    stepped_load(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    bool can_step = cpu_set_stepping(&(mcontext_t){}, true);
    _exit(table.counts[1].hits != 1 || !is_trapped(other_load) ||
          is_trapped(stepped_load) != can_step);
}

TEST(a_step_inside_a_step_leaves_both_traps_set) {
    assert_int_equal(status_of(fault_while_stepping), 0);
}

static void crash_while_armed(void) {
    table.watch = WATCH_ALWAYS;
    pause_arm();
    report_crash();
    pause_arm();
    _exit(is_trapped(copied_increment) || is_trapped(report_crash));
}

TEST(a_crash_removes_every_trap_for_good) {
    assert_int_equal(status_of(crash_while_armed), 0);
}

static void count_foreign_trap(int, siginfo_t *info, void *context) {
    mcontext_t *thread = &((ucontext_t *)context)->uc_mcontext;
    if (cpu_trap_address(info, thread) != 0) {
        cpu_resume_at(thread, (const uint8_t *)foreign_trap + sizeof(cpu_word));
    }
    foreign_traps++;
}

int main(void) {
    sigaction(SIGTRAP,
              &(struct sigaction){.sa_sigaction = count_foreign_trap, .sa_flags = SA_SIGINFO},
              NULL);
    table.crash_sites[table.crash_site_count++] = site_of(report_crash, 0);
    table.watch_sites[table.watch_site_count++] = site_of(copied_increment, 0);
    table.watch_sites[table.watch_site_count++] = site_of(stepped_load, 1);
    table.candidate_count = table.watch_site_count;
    pause_init(&table, copied_increment);
#define TRIAL(name) cmocka_unit_test_teardown(name, new_trial)
    const struct CMUnitTest tests[] = {
        TRIAL(an_empty_table_leaves_signals_alone),
        TRIAL(a_foreign_trap_with_no_handler_still_kills),
        TRIAL(a_table_for_another_build_is_refused),
        TRIAL(a_foreign_trap_is_passed_on),
        TRIAL(rules_fire_on_the_nth_hit_or_by_chance),
        TRIAL(rules_keep_to_their_role),
        TRIAL(after_needs_the_marker_in_this_thread_and_trial),
        TRIAL(a_pause_lasts_its_time_and_leaves_no_trace),
        TRIAL(an_operation_or_disarming_releases_a_thread),
        TRIAL(watching_once_records_the_first_hit),
        TRIAL(rewatching_counts_afresh_and_keeps_what_was_seen),
        TRIAL(what_runs_under_a_mutex_is_told_apart),
        TRIAL(a_worker_that_is_held_shows),
        TRIAL(watching_always_records_every_hit),
        TRIAL(arming_is_safe_while_threads_run),
        TRIAL(a_step_inside_a_step_leaves_both_traps_set),
        TRIAL(a_crash_removes_every_trap_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
