// Where `explain` ranks the function at fault: for planted faults, and for bugs whose cause is
// known.
#include "fuzz/testing/plan_jdks.h"
#include "tools/bench/bench.h"
#include "tools/bench/faults.h"
#include "tools/bench/plant.h"

typedef struct {
    const char *plan;
    const char *cause; // a pattern for the functions of the cause, as HotSpot's source has it
} understood_bug;

static const understood_bug understood[] = {
    {"frame_pop/01-returning-frames", "JvmtiExport::post_method_exit"},
    {"suspend/02-step-gate-on-waking-threads",
     "::at_single_stepping_point|::get_jvmti_thread_state"},
    {"bugs/stale-exception-flag", "JvmtiExport::post_method_exit"},
    {"bugs/collect-in-vmdeath", "before_exit|post_vm_death"},
    {"bugs/lost-method-events", "leave_interp_only_mode"},
    {"bugs/get-storage-at-exit", "JvmtiEnv::GetThreadLocalStorage|~JvmtiThreadState"},
    {"bugs/frame-pop-height", "decr_cur_stack_depth|native_wrapper"},
    {"bugs/frame-pop-upcall", "JvmtiExport::post_method_exit"},
    {"bugs/enable-all-after-one", "::recompute_enabled"},
    {"bugs/suspend-twice", "::suspend_thread|::register_vthread_suspend"},
    {"bugs/return-while-parking", "::check_top_frame"},
};

// The direct callers of some planted functions, which count as well.
static const char *const callers[][2] = {
    {"JvmtiCodeBlobEvents::generate_compiled_method_load_events", "JvmtiEnv::GenerateEvents"},
    {"JvmtiAgentThread::is_jvmti_agent_thread", "ThreadsListEnumerator::ThreadsListEnumerator"},
    {"JvmtiEnvBase::get_JavaThread_or_null", "VM_VirtualThreadGetOrSetLocal::get_java_vframe"},
    {"JvmtiEnvBase::record_class_file_load_hook_enabled", "JvmtiEnv::SetEventNotificationMode"},
    {"JvmtiExport::add_module_provides", "JvmtiEnv::AddModuleProvides"},
};

// The rank is 0 if no suspect matches.
static json_t *result_of(const ran *explained, const char *cause) {
    const json_t *suspects = json_object_get(explained->json, "suspects");
    json_t *names = json_array();
    int rank = 0;
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        json_t *name = json_object_get(json_array_get(suspects, i), "symbol");
        json_array_append(names, name);
        rank = rank == 0 && g_regex_match_simple(cause, json_string_value(name), 0, 0) ? (int)i + 1
                                                                                       : rank;
    }
    return json_pack("{s:i,s:o,s:b,s:f}", "rank", rank, "suspects", names, "weak",
                     json_is_string(json_object_get(explained->json, "weak")), "seconds",
                     explained->seconds);
}

static char *plan_path(const bench *self, const char *name) {
    return g_strdup_printf("%s/corpus/%s.plan", self->root, name);
}

static json_t *measure_bug(const bench *self, const void *subject) {
    const understood_bug *row = subject;
    g_autofree char *path = plan_path(self, row->plan);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *home = bench_jdk(self, jdk_showing(path));
    g_auto(ran) explained =
        bench_try(self, "%s explain %s --json --jdk %s", self->command, quoted, home);
    return result_of(&explained, row->cause);
}

static json_t *measure_fault(const bench *self, const void *subject) {
    const planted_fault *row = subject;
    g_autofree char *path = plan_path(self, row->plan);
    g_autofree char *steps = NULL;
    g_file_get_contents(path, &steps, NULL, NULL);
    g_autofree char *text =
        g_strdup_printf(row->signature == NULL ? "%s" : "%sexpect %s\n", steps, row->signature);
    g_autofree char *finding = g_build_filename(self->out, "work/finding.plan", NULL);
    g_file_set_contents(finding, text, -1, NULL);
    g_autofree char *stock = bench_jdk(self, "25.0.2");
    g_autofree char *planted = bench_plant(self, row->function, row->one_in);
    g_auto(ran) explained = bench_try(self, "%s explain finding.plan --json --jdk %s --baseline %s",
                                      self->command, planted, stock);
    const char *caller = row->function;
    for (size_t i = 0; i < G_N_ELEMENTS(callers); i++) {
        caller = g_str_equal(callers[i][0], row->function) ? callers[i][1] : caller;
    }
    g_autofree char *cause = g_strdup_printf("^(?:%s|%s)$", row->function, caller);
    return result_of(&explained, cause);
}

// Returns whether the rank is at most this.
static bool print_row(const char *name, const json_t *result, int good_rank) {
    int rank = (int)number_of(result, "rank");
    if (result != NULL) {
        g_print("| %s | %.0d | %s | %.0f s |\n", name, rank,
                json_is_true(json_object_get(result, "weak")) ? "yes" : "",
                number_of(result, "seconds"));
    }
    return rank > 0 && rank <= good_rank;
}

void bench_explain(bench *self) {
    unsigned planted = 0;
    unsigned real = 0;
    g_print("\n| Fault or bug | Rank of its function | Called weak | Time |\n|---|---|---|---|\n");
    for (const planted_fault *row = faults; row < faults + G_N_ELEMENTS(faults); row++) {
        planted +=
            bench_includes(self, row->function) &&
            print_row(row->function,
                      bench_result(self, measure_fault, row, "explanation of %s", row->function),
                      3);
    }
    for (const understood_bug *row = understood; row < understood + G_N_ELEMENTS(understood);
         row++) {
        real += bench_includes(self, row->plan) &&
                print_row(row->plan,
                          bench_result(self, measure_bug, row, "explanation of %s", row->plan), 5);
    }
    g_print("\n%u of %zu planted functions or their callers are among the first three suspects, "
            "and %u of %zu bugs "
            "have a function of their cause among the first five.\n",
            planted, G_N_ELEMENTS(faults), real, G_N_ELEMENTS(understood));
}
