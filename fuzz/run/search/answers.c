#include "fuzz/run/search/answers.h"

#include "fuzz/judge/check/judge.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/report/findings/values.h"

enum {
    CELLS_PER_CALL = 2 * STOP_SITUATION_COUNT
};

void answers_add(GHashTable *answers, const verdict *result) {
    for (unsigned cell = 0; cell < OP_COUNT * CELLS_PER_CALL; cell++) {
        const uint8_t *codes =
            result->answers[cell / CELLS_PER_CALL][cell / STOP_SITUATION_COUNT % 2]
                           [cell % STOP_SITUATION_COUNT];
        for (unsigned i = 0; i < 2 && codes[i] != 0; i++) {
            gpointer key = GUINT_TO_POINTER(cell * RESULT_CODES + codes[i] - 1);
            g_hash_table_insert(
                answers, key,
                GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(answers, key)) + 1));
        }
    }
}

#define AS_TEXT(ID, text) text,

json_t *answers_describe(GHashTable *answers) {
    static const char *const situations[] = {STOP_SITUATIONS(AS_TEXT)};
    json_t *rows = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, answers);
    for (gpointer key = NULL, trials = NULL; g_hash_table_iter_next(&each, &key, &trials);) {
        unsigned cell = GPOINTER_TO_UINT(key) / RESULT_CODES;
        operation_id operation = cell / CELLS_PER_CALL;
        stop_situation situation = cell % STOP_SITUATION_COUNT;
        // Only a stop records what its suspended thread was doing.
        g_autofree char *call = g_strdup_printf(
            "%s on a %s thread that is %s", operation_rows[operation].name,
            kind_names[cell / STOP_SITUATION_COUNT % 2],
            operation != OP_STOP && situation == STOP_SUSPENDED ? "suspended"
                                                                : situations[situation]);
        json_auto_t *count =
            json_pack("{s:I}", result_name((int)(GPOINTER_TO_UINT(key) % RESULT_CODES)),
                      (json_int_t)GPOINTER_TO_SIZE(trials));
        fields_add(field_ensure_object(rows, call), count);
    }
    return rows;
}
