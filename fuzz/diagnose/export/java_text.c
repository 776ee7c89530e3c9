#include "fuzz/diagnose/export/java_text.h"

#include "fuzz/diagnose/export/agent_text.h"

#include <stdarg.h>

G_GNUC_PRINTF(3, 4)
static void add_line(GString *out, unsigned levels, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_indented(out, levels, line);
}

static const char *thread_maker(bool is_virtual) {
    return is_virtual ? "Thread.ofVirtual().unstarted" : "new Thread";
}

static unsigned count_scripts(const plan *of, script_kind kind) {
    unsigned count = 0;
    FOR_SCRIPTS(script, of) {
        count += script->kind == kind;
    }
    return count;
}

static void append_behaviour(GString *out, recipe *from, behaviour_id id) {
    const behaviour_row *row = &behaviour_rows[id];
    const section *lap = recipe_find(from, "does", row->name);
    if (lap == NULL) {
        recipe_refuse(from, "the behaviour %s is more than a few lines", row->name);
        return;
    }
    g_autoptr(GString) body = g_string_new(NULL);
    recipe_append(body, 0, from, "behaviour-begins", NULL);
    g_autofree char *text = recipe_expand(from, lap->text);
    g_strchomp(g_string_append(body, text)->str);
    bool is_short = strchr(body->str, '\n') == NULL && strlen(body->str) < 85;
    add_line(out, 2, "static void do%s(%s) {%s%s%s", row->class_name,
             row->traits & IS_SCOPE ? "Runnable inner" : "int n", is_short ? " " : "",
             is_short ? body->str : "", is_short ? " }" : "");
    append_indented(out, 3, is_short ? "" : body->str);
    append_indented(out, 2, is_short ? "" : "}");
}

static void append_work_class(GString *out, recipe *from, const mentions *needed) {
    g_string_append(out, "\n    static class Work {\n");
    mentions_append_parts(out, 2, needed, from, "work", false);
    wide_set behaviours = 0;
    bool spawns_virtual = false;
    for (uint32_t i = 0; i < from->plan.worker_count; i++) {
        const plan_worker *worker = &from->plan.workers[i];
        behaviours |= worker_program(worker);
        spawns_virtual |= worker->is_virtual && (worker->behaviours & DOES(SPAWN));
    }
    recipe_set(from, "new_thread", "%s", thread_maker(spawns_virtual));
    for (; behaviours != 0; behaviours &= behaviours - 1) {
        append_behaviour(out, from, first_member(behaviours));
    }
    g_string_append(out, "    }\n");
}

// The statements of one lap, which does each of the worker's behaviours inside all its scopes.
static void append_lap(GString *out, recipe *from, unsigned index) {
    wide_set program = worker_program(&from->plan.workers[index]);
    wide_set inner = program & ~ALL_SCOPES;
    bool is_single = set_size(program) == 1 && inner != 0;
    g_autofree char *number = g_strdup_printf("++laps[%u]", index);
    g_string_append_printf(out, is_single ? "%.0s" : "int n = %s;\n", number);
    do {
        unsigned depth = 0;
        for (wide_set rest = program & ALL_SCOPES; rest != 0; rest &= rest - 1, depth++) {
            g_string_append_printf(out, "Work.do%s(() -> ",
                                   behaviour_rows[first_member(rest)].class_name);
        }
        if (inner == 0) {
            g_string_append(out, "sink = n");
        } else {
            g_string_append_printf(out, "Work.do%s(%s)",
                                   behaviour_rows[first_member(inner)].class_name,
                                   is_single ? number : "n");
        }
        g_string_append_printf(out, "%.*s;\n", (int)depth, "))))))))");
        recipe_append(out, 0, from, "behaviour-done", NULL);
        inner &= inner - 1;
    } while (inner != 0);
}

static bool waits_parked(const plan_worker *worker) {
    return worker->begins == BEGINS_PARKED || worker->begins == BEGINS_RESERVED;
}

static bool pauses_workers(const plan *of) {
    bool does = false;
    for (uint32_t i = 0; i < of->pause_count; i++) {
        does |= of->pauses[i].role == ROLE_WORKER;
    }
    return does;
}

static void append_worker(GString *out, recipe *from, unsigned index) {
    const plan *of = &from->plan;
    const plan_worker *worker = &of->workers[index];
    g_string_append_printf(out, "\n    static void work%u() {\n", index);
    append_indented(out, 2, waits_parked(worker) ? "LockSupport.park();" : "");
    append_indented(out, 2, pauses_workers(of) ? "beginWork();" : "");
    append_indented(out, 2,
                    count_scripts(of, SCRIPT_SETUP) > 0 ? "while (running && !ready) {}" : "");
    unsigned parts = MAX(1, set_size(worker->behaviours & ~ALL_SCOPES));
    g_autofree char *loop = worker->laps == 0
                                ? g_strdup("while (running)")
                                : g_strdup_printf("while (running && laps[%u] < %u)", index,
                                                  (worker->laps + parts - 1) / parts);
    g_autoptr(GString) lap = g_string_new(NULL);
    append_lap(lap, from, index);
    bool takes_stops = plan_uses(of, OP_STOP);
    if (!takes_stops && strchr(lap->str, '\n') == lap->str + lap->len - 1) {
        add_line(out, 2, "%s %s", loop, lap->str);
    } else {
        add_line(out, 2, "%s %s{", loop, takes_stops ? "try " : "");
        append_indented(out, 3, lap->str);
        append_indented(out, 2, takes_stops ? "} catch (Error stop) {}" : "}");
    }
    recipe_set(from, "w", "%u", index);
    recipe_append(out, 2, from, "laps-done", NULL);
    g_string_append(out, "    }\n");
}

static void append_workers(GString *out, unsigned levels, const plan *of) {
    // Library behaviours look at the other workers, so all must exist before the first runs.
    bool starts_at_once = of->worker_count == 1 || !(plan_traits(of) & USES_LIBRARY);
    g_autoptr(GString) starts = g_string_new(NULL);
    for (unsigned i = 0; i < of->worker_count; i++) {
        const plan_worker *worker = &of->workers[i];
        g_autofree char *made =
            g_strdup_printf("%s(Test::work%u)", thread_maker(worker->is_virtual), i);
        if (worker->begins == BEGINS_RESERVED) {
            add_line(out, levels, "w[%u] = reserve%u.remove();", i, i);
        } else if (worker->begins == BEGINS_PARKED) {
            add_line(out, levels, "w[%u] = parked(%s);", i, made);
        } else if (worker->begins == BEGINS_RUNNING && starts_at_once) {
            add_line(out, levels, "(w[%u] = %s).start();", i, made);
        } else {
            add_line(out, levels, "w[%u] = %s;", i, made);
        }
        if (worker->begins == BEGINS_RUNNING && !starts_at_once) {
            add_line(starts, levels, "w[%u].start();", i);
        }
    }
    g_string_append(out, starts->str);
}

static void append_controllers(GString *out, unsigned levels, const plan *of) {
    unsigned controllers = count_scripts(of, SCRIPT_CONTROLLER);
    if (!plan_uses(of, OP_AWAIT) && !plan_uses(of, OP_ADOPT) && !plan_uses(of, OP_START)) {
        append_indented(out, levels,
                        "if (Math.random() < 0.5) Thread.sleep(1); // meets the workers at their "
                        "start, or later");
    }
    for (unsigned i = 2; i <= controllers; i++) {
        add_line(out, levels, "Thread controller%u = new Thread(Test::control%u);", i, i);
        add_line(out, levels, "controller%u.start();", i);
    }
    append_indented(out, levels, controllers > 0 ? "control1();" : "");
    for (unsigned i = 2; i <= controllers; i++) {
        add_line(out, levels, "controller%u.join();", i);
    }
}

static void append_dismissal(GString *out, recipe *from, const mentions *needed) {
    const plan *of = &from->plan;
    append_indented(out, 3,
                    count_scripts(of, SCRIPT_SETUP) > 0 ? "running = ready = false;"
                                                        : "running = false;");
    mentions_append_parts(out, 3, needed, from, "stop", false);
    for (unsigned i = 0; i < of->worker_count; i++) {
        if (waits_parked(&of->workers[i])) {
            add_line(out, 3, "LockSupport.unpark(w[%u]);", i);
        }
    }
    for (unsigned i = 0; i < of->worker_count; i++) {
        if (may_suspend_itself(of, i)) {
            add_line(out, 3, "release(w[%u]);", i);
        }
    }
    append_indented(out, 3, "for (Thread thread : w) thread.join();");
    recipe_append_for_workers(out, 3, from, "joined", "w.length");
    append_indented(out, 3, agent_has_tear_down(from) ? "tearDown();" : "");
}

static void append_main(GString *out, recipe *from, const mentions *needed) {
    const plan *of = &from->plan;
    bool has_set_up = count_scripts(of, SCRIPT_SETUP) > 0;
    unsigned levels = of->exits ? 2 : 3;
    g_string_append(out, "\n    public static void main(String[] args) throws Exception {\n");
    g_autoptr(GString) condition = g_string_new("System.currentTimeMillis() < end");
    for (unsigned i = 0; i < of->worker_count; i++) {
        if (of->workers[i].begins == BEGINS_RESERVED) {
            add_line(out, 2, "Queue<Thread> reserve%u = reserve(Test::work%u, %u);", i, i,
                     MAX(1, of->jvm.reserve / 2));
            g_string_append_printf(condition, " && !reserve%u.isEmpty()", i);
        }
    }
    if (!of->exits) {
        add_line(out, 2,
                 "for (long end = System.currentTimeMillis() + Long.parseLong(args[0]); %s;) {",
                 condition->str);
    }
    append_indented(out, levels, "laps = new int[w.length];\nrunning = true;");
    append_workers(out, levels, of);
    append_indented(out, levels, has_set_up ? "setUp(w, laps);\nready = true;" : "setUp(w, laps);");
    append_controllers(out, levels, of);
    if (of->exits) {
        append_indented(
            out, 2,
            "Runtime.getRuntime().halt(args.length > 1 ? 95 : 0); // 95 tells jtreg of a pass");
    } else {
        append_dismissal(out, from, needed);
        append_indented(out, 2, "}");
    }
    g_string_append(out, "    }\n");
}

char *java_text(recipe *from, const mentions *needed) {
    const plan *of = &from->plan;
    GString *out = g_string_new(NULL);
    mentions_append_parts(out, 0, needed, from, "import", false);
    g_string_append_printf(out,
                           "%spublic class Test {\n"
                           "    static final Thread[] w = new Thread[%u];\n"
                           "    static volatile boolean running%s;\n"
                           "    static int[] laps;\n"
                           "    static native void setUp(Thread[] workers, int[] counts);\n",
                           out->len > 0 ? "\n" : "", of->worker_count,
                           count_scripts(of, SCRIPT_SETUP) > 0 ? ", ready" : "");
    for (unsigned i = 1; i <= count_scripts(of, SCRIPT_CONTROLLER); i++) {
        add_line(out, 1, "static native void control%u();", i);
    }
    append_indented(out, 1, agent_has_tear_down(from) ? "static native void tearDown();" : "");
    mentions_append_parts(out, 1, needed, from, "test", true);
    append_work_class(out, from, needed);
    for (unsigned i = 0; i < of->worker_count; i++) {
        append_worker(out, from, i);
    }
    append_main(out, from, needed);
    return g_string_free(g_string_append(out, "}\n"), false);
}
