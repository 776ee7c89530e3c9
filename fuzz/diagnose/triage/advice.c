#include "fuzz/diagnose/triage/advice.h"

#include "fuzz/diagnose/triage/origin.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/wording.h"

#include <string.h>

static const char *const suspect_names[] = {
    [SUSPECT_UNKNOWN] = "cannot tell",
    [SUSPECT_VM] = "vm",
    [SUSPECT_TEST] = "test",
    [SUSPECT_HOST] = "host",
};

// Text from a log, with nothing that a terminal would act on; null for NULL.
static json_t *printable(const char *text) {
    if (text == NULL) {
        return json_null();
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (const char *c = valid; *c != '\0'; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        g_string_append_unichar(shown, g_unichar_isprint(character) ? character : ' ');
    }
    return json_string(shown->str);
}

static json_t *printable_list(char *const *texts, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (*texts[i] != '\0') {
            json_array_append_new(list, printable(texts[i]));
        }
    }
    return list;
}

static json_t *printable_array(const GPtrArray *texts) {
    return printable_list((char *const *)texts->pdata, texts->len);
}

// The listed bug with the group's signature. One version outside its range makes the group new.
static bool match_group(const failure_group *group, const known_list *known, known_match *match) {
    const char *signature = group->first->signature;
    bool matched = known_find(known, signature, NULL, NULL, match);
    for (unsigned i = 0; matched && i < group->versions->len && (i == 0 || match->in_range); i++) {
        jdk_version version;
        jdk_version_parse(group->versions->pdata[i], &version);
        known_find(known, signature, NULL, &version, match);
    }
    return matched;
}

static void add_run(json_t *commands, const char *target, const char *jdk, const char *until) {
    g_autoptr(GString) command = g_string_new("jvmti-fuzz run");
    shell_add_word(command, target);
    if (jdk != NULL) {
        shell_add_word(command, "--jdk");
        shell_add_word(command, jdk);
    }
    if (until != NULL) {
        shell_add_word(command, "--until");
        shell_add_word(command, until);
    }
    g_string_append(command, " --duration 1m");
    json_array_append_new(commands, printable(command->str));
}

static json_t *next_commands(const failure *first, const known_match *match, bool is_known,
                             const char *jdk) {
    json_t *commands = json_array();
    const diagnosis *found = first->diagnosis;
    if (found->suspect == SUSPECT_HOST || g_str_equal(found->kind, "set-up")) {
        return commands; // no timing brings these about
    }
    if (match != NULL && match->target != NULL) {
        add_run(commands, match->target, jdk, is_known ? match->bug : NULL);
    }
    g_autofree char *amplify =
        g_strconcat("jvmti-fuzz amplify -- ",
                    first->command != NULL ? first->command : "YOUR-TEST-COMMAND", NULL);
    json_array_append_new(commands, printable(amplify));
    if (match == NULL && found->suspect == SUSPECT_VM && first->involves_agent) {
        add_run(commands, "mixed", jdk, NULL);
    }
    return commands;
}

static json_t *group_json(const triage *finished, const failure_group *group,
                          const known_list *known, const char *jdk) {
    const failure *first = group->first;
    known_match match;
    bool matched = match_group(group, known, &match);
    bool has_version = group->versions->len > 0;
    bool is_known = matched && (match.in_range || !has_version);
    // A team may list its own tests' faults too, so a match only settles what the log left open.
    diagnosis found = *first->diagnosis;
    if (is_known && found.suspect == SUSPECT_UNKNOWN && match.target != NULL) {
        found.suspect = SUSPECT_VM;
        found.reason = "a known bug of the VM fails in this way";
    }
    json_t *match_json =
        !matched ? json_null()
                 : json_pack("{s:s, s:s, s:o, s:o}", "bug", match.bug, "versions", match.versions,
                             "in_range", has_version ? json_boolean(match.in_range) : json_null(),
                             "description", printable(match.description));
    g_auto(GStrv) evidence = g_strsplit(first->evidence->str, "\n", -1);
    return json_pack(
        "{s:s, s:s, s:s?, s:o, s:I, s:o, s:s, s:s, s:o, s:I, s:o, s:o, s:o, s:o, s:o}", "kind",
        found.kind,                                                    //
        "signature", first->signature,                                 //
        "known", is_known ? match.bug : NULL,                          //
        "match", match_json,                                           //
        "count", (json_int_t)group->count,                             //
        "summary", printable(first->summary),                          //
        "suspect", suspect_names[found.suspect],                       //
        "reason", found.reason,                                        //
        "file", printable(finished->files->pdata[first->file]),        //
        "line", (json_int_t)first->line,                               //
        "tests", printable_array(group->tests),                        //
        "jdks", printable_array(group->versions),                      //
        "evidence", printable_list(evidence, g_strv_length(evidence)), //
        "later_errors", printable_array(first->later),                 //
        "next",
        next_commands(first, matched ? &match : NULL, is_known, jdk != NULL ? jdk : first->jdk));
}

json_t *advice_json(const triage *finished, const known_list *known, const char *jdk) {
    json_t *failures = json_array();
    for (unsigned i = 0; i < finished->groups->len; i++) {
        json_array_append_new(failures,
                              group_json(finished, finished->groups->pdata[i], known, jdk));
    }
    return json_pack("{s:I, s:o, s:o, s:o, s:I}", "files", (json_int_t)finished->files->len,
                     "unread", printable_array(finished->unread), "skipped",
                     printable_array(finished->skipped), "failures", failures, "ungrouped",
                     (json_int_t)finished->ungrouped);
}

static void add_row(GString *text, const char *label, const json_t *strings, bool one_line) {
    for (size_t i = 0; i < json_array_size(strings); i++) {
        if (i > 0 && one_line) {
            g_string_overwrite(text, text->len - 1, ", ");
        } else {
            g_string_append_printf(text, "  %-10s", i == 0 ? label : "");
        }
        g_string_append_printf(text, "%s\n", json_string_value(json_array_get(strings, i)));
    }
}

static void add_match(GString *text, const json_t *match) {
    if (json_is_null(match)) {
        g_string_append(text, "  Known     no listed bug matches\n");
        return;
    }
    const json_t *in_range = json_object_get(match, "in_range");
    g_string_append_printf(text, "  Known     %s, listed for %s: %s\n", field_text(match, "bug"),
                           field_text(match, "versions"),
                           json_is_null(in_range) ? "the log names no JDK version to compare"
                           : json_is_true(in_range)
                               ? "this JDK is in that range"
                               : "a JDK here is outside that range, so this may be new");
    if (*field_text(match, "description") != '\0') {
        g_string_append_printf(text, "            %s\n", field_text(match, "description"));
    }
}

static void add_group(GString *text, const json_t *group) {
    const char *suspect = field_text(group, "suspect");
    long long count = field_integer(group, "count");
    g_string_append_printf(text, "%s\n  %s\n  Seen      ", field_text(group, "signature"),
                           field_text(group, "summary"));
    g_string_append_printf(text, count == 1 ? "%lld time, at " : "%lld times, first at ", count);
    g_string_append_printf(text, "%s:%lld\n", field_text(group, "file"),
                           (long long)field_integer(group, "line"));
    add_row(text, "Tests", json_object_get(group, "tests"), false);
    add_row(text, "JDK", json_object_get(group, "jdks"), true);
    add_row(text, "Evidence", json_object_get(group, "evidence"), false);
    add_row(text, "Then", json_object_get(group, "later_errors"), false);
    add_match(text, json_object_get(group, "match"));
    g_string_append_printf(text, "  Suspect   %s: %s\n",
                           g_str_equal(suspect, "vm")     ? "the VM"
                           : g_str_equal(suspect, "test") ? "the test or its agent"
                           : g_str_equal(suspect, "host") ? "the host"
                                                          : suspect,
                           field_text(group, "reason"));
    add_row(text, "Next", json_object_get(group, "next"), false);
    g_string_append_c(text, '\n');
}

char *advice_text(const json_t *advice) {
    GString *text = g_string_new(NULL);
    const json_t *groups = json_object_get(advice, "failures");
    long long group_count = (long long)json_array_size(groups);
    long long ungrouped = field_integer(advice, "ungrouped");
    long long failures = ungrouped;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        add_group(text, json_array_get(groups, i));
        failures += field_integer(json_array_get(groups, i), "count");
    }
    long long files = field_integer(advice, "files");
    const json_t *unread = json_object_get(advice, "unread");
    if (failures == 0 && json_array_size(unread) > 0) {
        g_string_append(text, "Cannot tell whether anything failed.\n");
    } else if (failures == 0) {
        g_string_append_printf(text, "No failure found in %s.\n",
                               wording_counted(files, "file").text);
    } else {
        g_string_append_printf(
            text, "%s in %s, from %s.\n", wording_counted(failures, "failure").text,
            wording_counted(group_count, "group").text, wording_counted(files, "file").text);
    }
    if (ungrouped > 0) {
        g_string_append_printf(text,
                               "Too many signatures: %lld of the failures are not shown. "
                               "Triage fewer logs at a time.\n",
                               ungrouped);
    }
    add_row(text, "Not read", unread, false);
    add_row(text, "Skipped", json_object_get(advice, "skipped"), false);
    return g_string_free(text, false);
}
