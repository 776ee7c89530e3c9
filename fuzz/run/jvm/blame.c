#include "fuzz/run/jvm/blame.h"

#include "fuzz/judge/crash/signature.h"
#include "fuzz/run/jvm/agents.h"
#include "fuzz/run/symbols/image.h"
#include "fuzz/run/symbols/names.h"

#include <string.h>

static char *name_frames(const char *agent, const agent_frames *frames) {
    g_autofree char *path = agents_path(agent);
    image library;
    g_autofree char *obstacle = image_open(&library, path);
    GString *lines = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(frames->count, G_N_ELEMENTS(frames->offsets)); i++) {
        const char *symbol =
            obstacle != NULL
                ? NULL
                : dwfl_module_addrname(library.module, library.bias + frames->offsets[i]);
        g_autofree char *name =
            symbol != NULL ? names_of_symbol(symbol)
                           : g_strdup_printf("%s+%#x", agents_file(agent), frames->offsets[i]);
        g_string_append_printf(lines, "%s\n", name);
    }
    image_close(&library);
    return g_string_free(lines, false);
}

bool blame_crash(const runner *self, crash_report *crash) {
    char **agents = self->options.extras.agents;
    agent_frames frames = self->jvm->shared->crashed_in;
    bool has_frames = agents != NULL && frames.count > 0 && frames.agent < g_strv_length(agents);
    if (!(has_frames && frames.is_at_fault) && !agents_have_file(agents, crash->library)) {
        return has_frames;
    }
    const char *file = has_frames ? agents_file(agents[frames.agent]) : crash->library;
    if (has_frames) {
        g_free(crash->stack);
        crash->stack = name_frames(agents[frames.agent], &frames);
    }
    g_autofree char *function = g_strndup(crash->stack, strcspn(crash->stack, "\n"));
    GString *signature = g_string_new("vm-crash/agent");
    signature_add_name(signature, file);
    if (strchr(function, '+') == NULL) {
        signature_add_name(signature, function);
    }
    g_autofree char *cause = g_strdup(crash->signature + strlen("vm-crash/"));
    g_free(crash->summary);
    crash->summary = g_strdup_printf("The JVM crashed with %.*s in %s, of the agent %s.",
                                     (int)strcspn(cause, "/"), cause, function, file);
    g_free(crash->signature);
    crash->signature = g_string_free(signature, false);
    crash->offset = 0;
    return true;
}

typedef struct {
    const char *file; // of the innermost agent on the stack, or NULL
    bool waits_for_vm;
    bool is_called_by_vm;
} agent_visit;

static agent_visit visit_of(const runner *self, const native_stack *stack) {
    agent_visit found = {};
    bool on_raw_monitor = false;
    for (guint i = 0; i < stack->functions->len; i++) {
        const char *function = stack->functions->pdata[i];
        const char *library = stack->libraries->pdata[i];
        if (found.file != NULL) {
            found.is_called_by_vm |=
                g_regex_match_simple("^Jvmti(Export|ClassFileLoadHookPoster|AgentList)::|_agents?$",
                                     function, G_REGEX_RAW, 0);
        } else if (agents_have_file(self->options.extras.agents, library)) {
            found.file = library;
        } else {
            found.waits_for_vm |= g_str_equal(library, "libjvm.so");
            on_raw_monitor |= strstr(function, "RawMonitor::") != NULL;
        }
    }
    found.waits_for_vm &= found.file != NULL && !on_raw_monitor;
    return found;
}

// If the lock's owner is held up in the VM, the cause may lie there.
const native_stack *blame_waiting_thread(const runner *self, const GPtrArray *stacks,
                                         const char **file) {
    const native_stack *waiting = NULL;
    for (guint i = 0; i < stacks->len; i++) {
        agent_visit each = visit_of(self, stacks->pdata[i]);
        if (each.waits_for_vm && each.is_called_by_vm) {
            return NULL;
        }
        if (waiting == NULL && each.is_called_by_vm) {
            waiting = stacks->pdata[i];
            *file = each.file;
        }
    }
    return waiting;
}
