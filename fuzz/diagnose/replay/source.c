#include "fuzz/diagnose/replay/source.h"

#include "fuzz/base/text.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/plan/format/seed.h"
#include "fuzz/plan/format/text.h"

// A file may hold a seed instead of a plan.
static bool load_file(const char *path, plan *result, GError **error) {
    g_autofree char *text = text_read_file(path, "plan", MAX_PLAN_TEXT, error);
    if (text == NULL) {
        return false;
    }
    const char *first = text_clean_line(text);
    return seed_recognise(first) ? seed_decode(first, result, error)
                                 : plan_read_file(path, result, error);
}

static bool load(const char *argument, plan *result, GError **error) {
    if (g_file_test(argument, G_FILE_TEST_IS_DIR)) {
        g_autofree char *path = g_build_filename(argument, "plan.txt", NULL);
        return g_file_test(path, G_FILE_TEST_EXISTS)
                   ? load_file(path, result, error)
                   : fail_usage(
                         error,
                         "the folder '%s' has no plan.txt; give one of the folders in findings/",
                         argument);
    }
    if (g_file_test(argument, G_FILE_TEST_EXISTS)) {
        return load_file(argument, result, error);
    }
    return seed_recognise(argument)
               ? seed_decode(argument, result, error)
               : fail_usage(error,
                            "'%.200s' is no file, no folder and no seed; a seed begins with jf1-",
                            argument);
}

bool finding_load(const char *argument, plan *result, GError **error) {
    return load(argument, result, error) &&
           (result->expect.signature[0] == '\0' ||
            signature_invariant(result->expect.signature) != INVARIANT_COUNT ||
            fail_usage(error,
                       "the plan expects '%s', which begins with no invariant's name; see "
                       "'jvmti-fuzz list'",
                       result->expect.signature));
}

finding *finding_beside(const char *argument) {
    g_autofree char *name = g_path_get_basename(argument);
    g_autofree char *folder =
        g_str_equal(name, "plan.txt") ? g_path_get_dirname(argument) : g_strdup(argument);
    g_autofree char *of_finding = g_build_filename(folder, "finding.json", NULL);
    g_autofree char *of_example = g_build_filename(folder, "example.json", NULL);
    json_auto_t *fields = json_load_file(
        g_file_test(of_finding, G_FILE_TEST_EXISTS) ? of_finding : of_example, 0, NULL);
    return fields == NULL ? NULL : finding_from_json(fields);
}
