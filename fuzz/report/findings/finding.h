// A violation as the store keeps it and the reports show it. docs/output.md describes the fields.
#pragma once

#include "fuzz/report/findings/change.h"
#include "fuzz/report/findings/interleaving.h"

// Declares `item` for each member of a GPtrArray.
#define FOR_EACH(type, item, array)                                                                \
    for (guint item##_index = 0; item##_index < (array)->len; item##_index++)                      \
        for (typeof(type) *(item) = (array)->pdata[item##_index]; (item) != NULL; (item) = NULL)

typedef enum {
    BLAME_VM,
    BLAME_AGENT,
    BLAME_OPEN,
} blame_kind;

typedef enum {
    CONFIRMATION_UNTRIED,
    CONFIRMATION_FAILED,
    CONFIRMATION_SUCCEEDED, // it came back in a fresh JVM
} confirmation;

// A finding's sightings on one build.
typedef struct {
    const char *name;
    const char *known; // "" while any is new
    int64_t count;
    json_t *excused; // {bug: count}, as the tallies have it; or NULL
} build_sightings;

// A text is "" where there is none, and otherwise a constant or from finding_text.
typedef struct {
    // The example.
    const char *invariant;
    const char *signature;
    const char *context;
    const char *expected;
    const char *actual;
    const char *section;
    const char *clause;
    const char *stack;
    const char *missing;
    bool is_specified;
    interleaving *interleaving;

    // How it ran.
    const char *seed;
    const char *target;
    const char *jdk;
    const char *build;
    const char *jdk_home;
    GPtrArray *flags; // of texts that the list owns, as are the next two
    GPtrArray *replay_arguments;
    double first_s;

    // What is known of it.
    const char *known;
    const char *known_description;
    blame_kind suspect;
    confirmation confirmed;
    json_t *explanation; // what `explain --json` printed, or NULL

    // Once the example is stored.
    GPtrArray *files;
    const char *example; // its folder
    int64_t found;
    int64_t revision;

    // Where it stands for all sightings of its signature in a folder.
    const char *id;
    GPtrArray *builds; // of build_sightings; empty elsewhere
    int64_t count;
    bool fails;
    bool is_of_earlier_run;
    const char *last_seen;
    measured_change change;

    GStringChunk *texts;
} finding;

finding *finding_new(void);
finding *finding_copy(const finding *self);
void finding_free(finding *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(finding, finding_free)

// A copy in valid UTF-8 that lives as long as the finding; "" for NULL.
const char *finding_text(finding *self, const char *text);

// Appends an entry to `builds`.
void finding_add_build(finding *self, const char *name, const char *known, int64_t count,
                       const json_t *excused);

// An empty GPtrArray that frees its findings.
GPtrArray *finding_list_new(void);

bool finding_is_known(const finding *self);

// Whether it gives exit 1.
bool finding_fails(const finding *self);

// NULL for NULL.
json_t *finding_to_json(const finding *self);

// Takes a field that is absent, or of another type, as empty.
finding *finding_from_json(const json_t *value);
