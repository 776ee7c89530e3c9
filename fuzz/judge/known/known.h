// The list of known bugs. It labels findings; nothing that detects them may consult it.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/base/version.h"
#include "fuzz/judge/check/verdict.h"

#include <jansson.h>

typedef struct known_list known_list;

// What --known names: NULL is the shipped list, "none" is an empty one, and a file adds to the
// shipped one.
known_list *known_open(const char *option, GError **error);
void known_close(known_list *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(known_list, known_close)

// The id of the bug that has this signature in this context on this version, or NULL.
const char *known_label(const known_list *self, const char *signature, context_set context,
                        jdk_version version);

// Whether the bug has this signature in this context on any version.
bool known_bug_has(const known_list *self, const char *bug, const char *signature,
                   context_set context);

// Whether a plan that expects this is a plan for the bug, and not for one that needs more of it.
bool known_bug_is_expected(const known_list *self, const char *bug, const expectation *expect);

// What a replay must find for it to be this violation, and no other bug's with the same signature.
expectation known_expectation(const known_list *self, const violation *found, jdk_version version);

// The ids of the bugs that need no more than this context, and have a signature that begins so. The
// list owns the strings.
GPtrArray *known_resembling(const known_list *self, const char *stem, context_set context,
                            jdk_version version);

// The contexts, as context_set, in which the list could excuse a violation of the invariant.
GArray *known_excuses(const known_list *self, invariant_id invariant, jdk_version version);

// Whether the bug is listed for this version.
bool known_bug_affects(const known_list *self, const char *bug, jdk_version version);

// [{id, target, versions, description, signatures: [pattern], needs: [context]}], one for each bug.
json_t *known_describe(const known_list *self);

// Whether the bug is listed at all. Wherever a `bug` is asked for, 8340698 means JDK-8340698.
bool known_has_bug(const known_list *self, const char *bug);

// One line of a list. The list owns the strings.
typedef struct {
    const char *bug;
    const char *versions;
    const char *target;      // the line's or else the bug's first; may be NULL
    const char *description; // likewise, but "" where there is none
    bool in_range;
} known_match;

// The line that has this signature: one that covers `version` if there is one, or else any.
// `context` and `version` are NULL where they are not known, as in a test's log.
bool known_find(const known_list *self, const char *signature, const context_set *context,
                const jdk_version *version, known_match *match);

// What the list says that the bug is; "" if nothing.
const char *known_description(const known_list *self, const char *bug);

// Add lines after those that the list has. `name` is what errors call the text, which is UTF-8.
bool known_add_file(known_list *self, const char *path, GError **error);
bool known_add_text(known_list *self, const char *text, const char *name, GError **error);
