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
