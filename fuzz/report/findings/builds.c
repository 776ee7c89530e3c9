#include "fuzz/report/findings/builds.h"

#include "fuzz/report/findings/values.h"

#include <string.h>

static char *without_digest(const char *id) {
    const char *digest = id + strcspn(id, "#");
    return g_strdup_printf("%.*s%s", (int)(digest - id), id, digest + strcspn(digest, " "));
}

// Every {id: fields} of the sum.
static json_t *tables_of(const json_t *sum) {
    json_t *tables = json_array();
    json_array_append(tables, json_object_get(json_object_get(sum, "totals"), "jdks"));
    FOR_FIELDS(signature, builds, json_object_get(sum, "sightings")) {
        json_array_append(tables, builds);
    }
    return tables;
}

static json_t *compared_ids(const json_t *sum) {
    json_t *ids = json_object();
    FOR_ITEMS(pair, json_object_get(json_object_get(sum, "totals"), "compared")) {
        FOR_FIELDS(side, id, pair) {
            json_object_set_new(ids, value_text(id), json_true());
        }
    }
    return ids;
}

void builds_annotate(json_t *sum) {
    json_auto_t *tables = tables_of(sum);
    json_auto_t *compared = compared_ids(sum);
    json_auto_t *ids_by_name = json_object();
    FOR_ITEMS(table, tables) {
        FOR_FIELDS(id, fields, table) {
            g_autofree char *name = without_digest(id);
            field_ensure_object(field_ensure_object(ids_by_name, name), id);
        }
    }
    FOR_ITEMS(table, tables) {
        FOR_FIELDS(id, fields, table) {
            g_autofree char *name = without_digest(id);
            bool is_shared = json_object_size(json_object_get(ids_by_name, name)) > 1;
            json_object_set_new(fields, "name", json_string(is_shared ? id : name));
            json_object_set_new(fields, "is_compared",
                                json_boolean(json_object_get(compared, id) != NULL));
        }
    }
}

const char *builds_name(const json_t *annotated, const char *id) {
    const json_t *fields = json_object_get(annotated, id);
    return field_has_text(fields, "name") ? field_text(fields, "name") : id;
}
