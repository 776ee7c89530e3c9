// Reading JSON whose fields may be absent, or of another type.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

// Declares `item` for each member of an array, or each value of an object with its `key`.
#define FOR_ITEMS(item, array)                                                                     \
    for (size_t item##_index = 0; item##_index < json_array_size(array); item##_index++)           \
        for (json_t * (item) = json_array_get(array, item##_index); (item) != NULL; (item) = NULL)
#define FOR_FIELDS(key, item, object)                                                              \
    for (void *key##_at = json_object_iter((json_t *)(object)); key##_at != NULL;                  \
         key##_at = json_object_iter_next((json_t *)(object), key##_at))                           \
        for (const char *(key) = json_object_iter_key(key##_at); (key) != NULL; (key) = NULL)      \
            for (json_t * (item) = json_object_iter_value(key##_at); (item) != NULL; (item) = NULL)

// "" for what is not text.
const char *value_text(const json_t *value);

// "" or 0 where the field is absent.
const char *field_text(const json_t *object, const char *field);
double field_number(const json_t *object, const char *field);
int64_t field_integer(const json_t *object, const char *field);
bool field_has_text(const json_t *object, const char *field);

// The object in `field`, which is created where there is none.
json_t *field_ensure_object(json_t *object, const char *field);

bool value_is_in(const json_t *list, const json_t *item);

// Appends `item` to the list in `field`, unless it is there.
void field_add_once(json_t *object, const char *field, const json_t *item);

// A list of these texts, each made valid UTF-8.
json_t *value_of_texts(const GPtrArray *texts);

// Appends a copy of each of the list's texts.
void value_add_texts(GPtrArray *texts, const json_t *list);

// The texts of a list with `separator` between them. Free it.
char *value_join(const json_t *list, const char *separator);

// An object's keys, with numbers in their natural order: 8u472, 17.0.2, 17.0.18. Free the array.
GPtrArray *value_sorted_keys(const json_t *object);

// Sorts a list in place. `compare` gets two `json_t **`.
void value_sort(json_t *list, GCompareDataFunc compare, const void *context);

// Numbers add up, lists are united, and of anything else the later value holds.
void fields_add(json_t *sum, const json_t *more);

// "2027-01-04T13:18:34.000000Z", from microseconds since 1970.
json_t *value_of_date(int64_t microseconds);
