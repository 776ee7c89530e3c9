#include "fuzz/diagnose/replay/bug_plans.h"

#include "fuzz/base/resources.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/report/findings/disk.h"

GArray *bug_plans_read(GError **error) {
    g_autofree char *corpus = resource_path("corpus");
    g_auto(GStrv) folders = disk_list(corpus);
    g_autoptr(GArray) plans = g_array_new(false, false, sizeof(plan));
    for (char **name = folders; *name != NULL; name++) {
        g_autofree char *folder = g_build_filename(corpus, *name, NULL);
        g_auto(GStrv) files = disk_list(folder);
        for (char **file = files; *file != NULL; file++) {
            g_autofree char *path = g_build_filename(folder, *file, NULL);
            plan read;
            if (!plan_read_file(path, &read, error)) {
                return NULL;
            }
            g_array_append_val(plans, read);
        }
    }
    return g_steal_pointer(&plans);
}

GArray *bug_plans_of(const GArray *shipped, const known_list *known, const char *bug) {
    GArray *plans = g_array_new(false, false, sizeof(plan));
    for (guint i = 0; i < shipped->len; i++) {
        const plan *each = &g_array_index(shipped, plan, i);
        if (known_bug_is_expected(known, bug, &each->expect)) {
            g_array_append_vals(plans, each, 1);
        }
    }
    return plans;
}
