#include "fuzz/report/findings/values.h"

#include <string.h>

const char *value_text(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

const char *field_text(const json_t *object, const char *field) {
    return value_text(json_object_get(object, field));
}

double field_number(const json_t *object, const char *field) {
    return json_number_value(json_object_get(object, field));
}

int64_t field_integer(const json_t *object, const char *field) {
    return json_integer_value(json_object_get(object, field));
}

bool field_has_text(const json_t *object, const char *field) {
    return *field_text(object, field) != '\0';
}

json_t *field_ensure_object(json_t *object, const char *field) {
    if (!json_is_object(json_object_get(object, field))) {
        json_object_set_new(object, field, json_object());
    }
    return json_object_get(object, field);
}

bool value_is_in(const json_t *list, const json_t *item) {
    FOR_ITEMS(held, list) {
        if (json_equal(held, item)) {
            return true;
        }
    }
    return false;
}

void field_add_once(json_t *object, const char *field, const json_t *item) {
    if (!json_is_array(json_object_get(object, field))) {
        json_object_set_new(object, field, json_array());
    }
    json_t *list = json_object_get(object, field);
    if (!value_is_in(list, item)) {
        json_array_append_new(list, json_deep_copy(item));
    }
}

json_t *value_of_texts(const GPtrArray *texts) {
    json_t *list = json_array();
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *valid = g_utf8_make_valid(texts->pdata[i], -1);
        json_array_append_new(list, json_string(valid));
    }
    return list;
}

void value_add_texts(GPtrArray *texts, const json_t *list) {
    FOR_ITEMS(item, list) {
        g_ptr_array_add(texts, g_strdup(value_text(item)));
    }
}

char *value_join(const json_t *list, const char *separator) {
    GString *text = g_string_new(NULL);
    FOR_ITEMS(item, list) {
        g_string_append(text, item_index == 0 ? "" : separator);
        g_string_append(text, value_text(item));
    }
    return g_string_free(text, false);
}

static int compare_keys(const void *left, const void *right) {
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *value_sorted_keys(const json_t *object) {
    GPtrArray *keys = g_ptr_array_new();
    FOR_FIELDS(key, value, object) {
        g_ptr_array_add(keys, (char *)key);
    }
    g_ptr_array_sort(keys, compare_keys);
    return keys;
}

void value_sort(json_t *list, GCompareDataFunc compare, const void *context) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    FOR_ITEMS(item, list) {
        g_ptr_array_add(items, json_incref(item));
    }
    g_ptr_array_sort_with_data(items, compare, (void *)context);
    json_array_clear(list);
    for (unsigned i = 0; i < items->len; i++) {
        json_array_append_new(list, items->pdata[i]);
    }
}

static json_t *sum_of(const json_t *left, const json_t *right) {
    json_int_t sum = 0;
    if (json_is_integer(left) && json_is_integer(right) &&
        !__builtin_add_overflow(json_integer_value(left), json_integer_value(right), &sum)) {
        return json_integer(sum);
    }
    return json_real(json_number_value(left) + json_number_value(right));
}

void fields_add(json_t *sum, const json_t *more) {
    FOR_FIELDS(name, value, more) {
        json_t *held = json_object_get(sum, name);
        if (json_is_object(held) && json_is_object(value)) {
            fields_add(held, value);
        } else if (json_is_number(held) && json_is_number(value)) {
            json_object_set_new(sum, name, sum_of(held, value));
        } else if (json_is_array(held) && json_is_array(value)) {
            FOR_ITEMS(item, value) {
                field_add_once(sum, name, item);
            }
        } else {
            json_object_set_new(sum, name, json_deep_copy(value));
        }
    }
}

json_t *value_of_date(int64_t microseconds) {
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) date = g_date_time_add(epoch, microseconds);
    g_autofree char *text = date == NULL ? NULL : g_date_time_format(date, "%FT%T.%fZ");
    return json_string(text == NULL ? "" : text);
}
