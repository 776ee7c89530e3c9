// Real JVMs with every candidate armed.
#include "fuzz/run/symbols/symbols.h"
#include "fuzz/run/symbols/test_jdks.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    vm_symbols *symbols;
    pause_table *table;
    char *java; // a command line, up to the main class
} armed_jvm;

static armed_jvm prepare(const char *version, const char *table_name, uint32_t watch) {
    armed_jvm jvm = {.symbols = symbols_open(test_libjvm(version))};
    char *path = g_build_filename(new_folder(), table_name, NULL);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    assert_int_equal(ftruncate(file, sizeof *jvm.table), 0);
    jvm.table = mmap(NULL, sizeof *jvm.table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    symbols_prepare_table(jvm.symbols, jvm.table);
    symbols_fill_table(jvm.symbols, jvm.table, NULL, 0, 0, watch);
    jvm.java = g_strdup_printf("%s/bin/java -XX:-UsePerfData -Xss256k -agentpath:%s=%s -cp %s",
                               jdk_home(version),
                               g_canonicalize_filename("agents/pause/libtest_agent.so", NULL), path,
                               g_canonicalize_filename("agents/pause/workload.jar", NULL));
    return jvm;
}

static void a_program_runs_as_before(void **version) {
    armed_jvm jvm = prepare(*version, "table", WATCH_ALWAYS);
    outcome result = run_program("%s -Xcheck:jni Workload", jvm.java);
    assert_status(result, 0);
    assert_string_equal(result.out, "caught 12\n");
    unsigned reached = 0;
    unsigned hits = 0;
    for (unsigned i = 0; i < jvm.table->candidate_count; i++) {
        reached += jvm.table->seen[i] != 0;
        hits += jvm.table->watch_hits[i];
    }
    print_message("%u of %u candidates, %u hits\n", reached, jvm.table->candidate_count, hits);
    assert_true(reached > 100 && hits > 10 * reached);
    symbols_free(jvm.symbols);
}

// The parts of an hs_err file that name functions or admit to damage. HotSpot follows stray values
// of registers and the stack, and may fault on one without any trap.
static const char *crash_report(const char *version, uint32_t watch) {
    armed_jvm jvm = prepare(version, "crash", watch);
    symbols_free(jvm.symbols);
    return run_program("sh -c \"ulimit -c 0; %s -XX:ErrorFile=log Workload >/dev/null; "
                       "grep -E '^V |error occurred|had an error|^Environment Var' log | "
                       "sed -E '/(register info|top of stack).*SIGSEGV/d; s,0x[0-9a-f]*,,g'\"",
                       jvm.java)
        .out;
}

static void a_crash_report_is_unchanged(void **version) {
    const char *plain = crash_report(*version, WATCH_OFF);
    assert_contains(plain, "JNI_CreateJavaVM");
    assert_contains(plain, "Environment Variables");
    assert_string_equal(crash_report(*version, WATCH_ALWAYS), plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_JDK(a_program_runs_as_before, "8"),     ON_JDK(a_program_runs_as_before, "11"),
        ON_JDK(a_program_runs_as_before, "17"),    ON_JDK(a_program_runs_as_before, "21"),
        ON_JDK(a_program_runs_as_before, "25"),    ON_JDK(a_crash_report_is_unchanged, "8"),
        ON_JDK(a_crash_report_is_unchanged, "11"), ON_JDK(a_crash_report_is_unchanged, "25"),
        ON_JDK(a_program_runs_as_before, "28"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
