// AFL++'s custom mutator: it changes plans as plans, so that every input is valid.
#include "fuzz/plan/afl/variables.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/plan/format/validate.h"
#include "fuzz/plan/generate/generate.h"

#include <string.h>

typedef struct {
    const fuzz_target *target;
    uint64_t random;
    char *output;
} mutator;

static bool parse_bytes(const uint8_t *bytes, size_t size, plan *result) {
    g_autofree char *text = g_strndup((const char *)bytes, size);
    return text != NULL && plan_parse(text, result, NULL);
}

static void take_aimed_pauses(plan *subject) {
    g_autofree char *text = NULL;
    g_auto(GStrv) lines = g_file_get_contents(g_getenv(AIMS_FILE_VARIABLE), &text, NULL, NULL)
                              ? g_strsplit(text, "\n", MAX_PAUSES)
                              : NULL;
    subject->pause_count = 0;
    for (char **line = lines; line != NULL && *line != NULL; line++) {
        subject->pause_count += pause_parse(*line, &subject->pauses[subject->pause_count], NULL);
    }
}

void *afl_custom_init(void *, unsigned seed) {
    mutator *self = g_new0(mutator, 1);
    self->target = target_find(g_getenv(TARGET_VARIABLE), NULL);
    self->random = seed;
    return self;
}

size_t afl_custom_fuzz(void *data, uint8_t *input, size_t size, uint8_t **output,
                       const uint8_t *other_input, size_t other_size, size_t most) {
    enum {
        NEW_JVM_ONE_IN = 100,
        NEW_PLAN_ONE_IN = 4,
        PAUSES_ONE_IN = 3
    };
    mutator *self = data;
    plan subject;
    plan other;
    if (!parse_bytes(input, size, &subject) || random_one_in(&self->random, NEW_JVM_ONE_IN)) {
        jvm_settings settings = generate_settings(self->target, &self->random);
        generate_plan(&subject, self->target, &settings, PLAN_LARGE, &self->random);
    } else if (random_one_in(&self->random, NEW_PLAN_ONE_IN)) {
        jvm_settings settings = subject.jvm;
        generate_plan(&subject, self->target, &settings, PLAN_LARGE, &self->random);
    } else if (random_one_in(&self->random, PAUSES_ONE_IN)) {
        take_aimed_pauses(&subject);
    } else {
        mutate_plan(&subject, parse_bytes(other_input, other_size, &other) ? &other : &subject,
                    self->target, &self->random);
    }
    g_free(self->output);
    self->output = plan_text(&subject);
    bool fits = strlen(self->output) <= most && plan_validate(&subject, NULL);
    *output = fits ? (uint8_t *)self->output : input;
    return fits ? strlen(self->output) : size;
}

void afl_custom_deinit(void *data) {
    mutator *self = data;
    g_free(self->output);
    g_free(self);
}
