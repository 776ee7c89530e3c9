#include "fuzz/replay/source.h"

#include "fuzz/base/text.h"
#include "fuzz/plan/seed.h"
#include "fuzz/plan/text.h"
#include "fuzz/replay/reproduce.h"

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
           (result->expect[0] == '\0' || signature_invariant(result->expect) != INVARIANT_COUNT ||
            fail_usage(error,
                       "the plan expects '%s', which begins with no invariant's name; see "
                       "'jvmti-fuzz list'",
                       result->expect));
}
