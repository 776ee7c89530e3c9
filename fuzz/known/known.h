// The list of known bugs. It labels findings; nothing that detects them may consult it.
#pragma once

#include "fuzz/base/error.h"
#include "fuzz/base/version.h"

#include <jansson.h>

typedef struct known_list known_list;

// What --known names: NULL is the shipped list, "none" is an empty one, and a file adds to the
// shipped one.
known_list *known_open(const char *option, GError **error);
void known_close(known_list *self);

// The id of the bug that has this signature on this version, or NULL.
const char *known_label(const known_list *self, const char *signature, jdk_version version);

// Whether the bug has this signature on any version.
bool known_bug_has(const known_list *self, const char *bug, const char *signature);

// Whether the bug is listed for this version.
bool known_bug_affects(const known_list *self, const char *bug, jdk_version version);

// [{id, target, versions, description, signatures: [pattern]}], one for each bug.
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
// `version` is NULL where it is not known.
bool known_find(const known_list *self, const char *signature, const jdk_version *version,
                known_match *match);

// Add lines after those that the list has. `name` is what errors call the text, which is UTF-8.
bool known_add_file(known_list *self, const char *path, GError **error);
bool known_add_text(known_list *self, const char *text, const char *name, GError **error);
