#include "fuzz/report/findings/migrate.h"

#include "fuzz/report/findings/sighting.h"
#include "fuzz/report/findings/tally.h"
#include "fuzz/report/findings/values.h"

void migrate_tally(json_t *tally) {
    if (field_integer(tally, "format") != 1) {
        return;
    }
    FOR_FIELDS(signature, jdks, json_object_get(tally, "sightings")) {
        FOR_FIELDS(jdk, sighting, jdks) {
            json_auto_t *old = json_copy(sighting);
            json_object_clear(sighting);
            sighting_count(sighting, json_string_value(json_object_get(old, "known")),
                           (uint64_t)field_integer(old, "count"),
                           MAX(field_integer(old, "seen"), 1));
        }
    }
    if (field_integer(json_object_get(tally, "totals"), "trials") == 0) {
        tally_add_unproved(tally, "a run ended before its first trial");
    }
    json_object_set_new(tally, "format", json_integer(TALLY_FORMAT));
}

void migrate_example(json_t *example) {
    if (!field_has_text(example, "build")) {
        json_object_set(example, "build", json_object_get(example, "jdk"));
    }
}
