#include "fuzz/report/wording.h"

#include "fuzz/findings/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Besides control characters: those that reorder text, and the two that XML forbids.
static bool is_unprintable(gunichar character) {
    return (g_unichar_iscntrl(character) && character != '\n' && character != '\t') ||
           (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xFFFE ||
           character == 0xFFFF;
}

char *wording_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (is_unprintable(character)) {
            g_string_append_printf(result, character < 0x100 ? "\\x%02X" : "\\u%04X", character);
        } else {
            g_string_append_unichar(result, character);
        }
    }
    return g_string_free(result, false);
}

G_GNUC_PRINTF(1, 2) static phrase phrase_of(const char *format, ...) {
    phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

phrase wording_count(int64_t count) {
    return count < 1000
               ? phrase_of("%" PRId64, count)
               : phrase_of("%s,%03d", wording_count(count / 1000).text, (int)(count % 1000));
}

phrase wording_counted(int64_t count, const char *noun) {
    return phrase_of("%s %s%s", wording_count(count).text, noun, count == 1 ? "" : "s");
}

phrase wording_seconds(double seconds) {
    if (seconds < 120) {
        return phrase_of(seconds < 1 ? "%.2f s" : "%.1f s", seconds);
    }
    double minutes = floor(seconds / 60);
    return minutes < 120 ? phrase_of("%.0f min %.0f s", minutes, floor(fmod(seconds, 60)))
                         : phrase_of("%.0f h %.0f min", floor(minutes / 60), fmod(minutes, 60));
}

phrase wording_microseconds(double time) {
    if (time < 1e3) {
        return phrase_of("%.4g us", time);
    }
    return time < 1e6 ? phrase_of("%.3g ms", time / 1e3) : phrase_of("%.3g s", time / 1e6);
}

static bool is_specified(const json_t *finding) {
    return g_str_equal(field_text(finding, "level"), "spec");
}

const char *wording_level(const json_t *finding) {
    return is_specified(finding) ? "violates the specification"
                                 : "unexpected, though the specification makes no promise here";
}

char *wording_clause(const json_t *finding) {
    const char *section = field_text(finding, "section");
    return *section == '\0' || g_str_equal(section, "none")
               ? g_strdup(field_text(finding, "clause"))
               : g_strdup_printf("%s (JVM TI: %s)", field_text(finding, "clause"), section);
}

const char *wording_clause_label(const json_t *finding) {
    return is_specified(finding) ? "Clause" : "Rule";
}

char *wording_known_bug(const json_t *finding) {
    bool is_described =
        field_has_text(finding, "known") && field_has_text(finding, "known_description");
    return g_strconcat(field_text(finding, "known"), is_described ? ": " : NULL,
                       field_text(finding, "known_description"), NULL);
}

char *wording_context(const json_t *finding) {
    GString *text = g_string_new(field_text(finding, "context"));
    g_string_replace(text, ",", ", ", 0);
    return g_string_free(text, false);
}

char *wording_jvm(const json_t *finding) {
    g_autofree char *flags = value_join(json_object_get(finding, "flags"), " ");
    return g_strconcat(field_text(finding, "jdk"), *flags == '\0' ? "" : " with ", flags, NULL);
}

const char *wording_unconfirmed(const json_t *finding) {
    return json_is_false(json_object_get(finding, "confirmed"))
               ? "It did not come back in a fresh JVM. It may be rare, or need what its JVM had "
                 "run before."
               : NULL;
}

char *wording_jdks(const json_t *finding) {
    const json_t *jdks = json_object_get(finding, "jdks");
    bool labels_differ = false;
    FOR_FIELDS(version, jdk, jdks) {
        labels_differ |= !g_str_equal(field_text(jdk, "known"), field_text(finding, "known"));
    }
    GString *text = g_string_new(json_object_size(jdks) == 0 ? field_text(finding, "jdk") : "");
    FOR_FIELDS(version, jdk, jdks) {
        g_string_append_printf(text, "%s%s", text->len == 0 ? "" : ", ", version);
        if (labels_differ) {
            g_string_append_printf(text, " (%s)",
                                   field_has_text(jdk, "known") ? field_text(jdk, "known") : "new");
        }
    }
    return g_string_free(text, false);
}

// Control characters get the $'...' form, which keeps the command on one line.
static void append_shell_word(GString *command, const char *word) {
    const char *safe = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./:,+=@%";
    g_autofree char *printable = wording_printable(word);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_c(command, ' ');
    if (*word != '\0' && word[strspn(word, safe)] == '\0') {
        g_string_append(command, word);
    } else if (g_str_equal(printable, word) && strpbrk(word, "\n\t") == NULL) {
        g_string_append(command, quoted);
    } else {
        g_string_append(command, "$'");
        for (; *word != '\0'; word++) {
            g_string_append_printf(command, strchr(safe, *word) ? "%c" : "\\%03o", (guchar)*word);
        }
        g_string_append_c(command, '\'');
    }
}

char *wording_replay_command(const json_t *finding) {
    GString *command = g_string_new("jvmti-fuzz replay");
    append_shell_word(command, field_text(finding, "seed"));
    if (field_has_text(finding, "jdk_home")) {
        g_string_append(command, " --jdk");
        append_shell_word(command, field_text(finding, "jdk_home"));
    }
    FOR_ITEMS(argument, json_object_get(finding, "replay_arguments")) {
        append_shell_word(command, value_text(argument));
    }
    return g_string_free(command, false);
}

char *wording_effort(const json_t *summary) {
    g_autofree char *targets = value_join(json_object_get(summary, "targets"), ", ");
    GString *text = g_string_new(*targets == '\0' ? field_text(summary, "target") : targets);
    const char *separator = " on JDK ";
    FOR_FIELDS(version, jdk, json_object_get(summary, "jdks")) {
        g_string_append_printf(text, "%s%s", separator, version);
        separator = ", ";
    }
    g_string_append_printf(text, "%s%s in %s", text->len == 0 ? "" : ": ",
                           wording_counted(field_integer(summary, "trials"), "trial").text,
                           wording_seconds(field_number(summary, "elapsed_s")).text);
    if (field_integer(summary, "inconclusive") > 0) {
        g_string_append_printf(text, ", %s inconclusive",
                               wording_count(field_integer(summary, "inconclusive")).text);
    }
    if (field_integer(summary, "jvms") > 0) {
        g_string_append_printf(text, ", %s",
                               wording_counted(field_integer(summary, "jvms"), "JVM").text);
    }
    if (field_integer(summary, "runs") > 1) {
        g_string_append_printf(text, ", %s",
                               wording_counted(field_integer(summary, "runs"), "run").text);
    } else if (field_has_text(summary, "seed")) {
        g_string_append_printf(text, ", --seed %s", field_text(summary, "seed"));
    }
    return g_string_free(text, false);
}

size_t wording_new_findings(const json_t *summary) {
    size_t count = 0;
    FOR_ITEMS(finding, json_object_get(summary, "findings")) {
        count += !field_has_text(finding, "known");
    }
    return count;
}

static json_t *never_judged(const json_t *summary) {
    json_t *names = json_array();
    FOR_FIELDS(name, row, json_object_get(summary, "invariants")) {
        if (field_number(row, "judged") == 0 && field_number(row, "violated") == 0) {
            json_array_append_new(names, json_string(name));
        }
    }
    return names;
}

static json_t *never_called(const json_t *summary) {
    json_t *names = json_array();
    FOR_FIELDS(name, calls, json_object_get(summary, "operations")) {
        if (json_number_value(calls) == 0) {
            json_array_append_new(names, json_string(name));
        }
    }
    return names;
}

static void add_gap(json_t *gaps, const char *label, json_t *list) {
    if (json_array_size(list) > 0) {
        json_object_set(gaps, label, list);
    }
}

json_t *wording_gaps(const json_t *summary) {
    json_t *gaps = json_object();
    json_auto_t *unjudged = never_judged(summary);
    json_auto_t *uncalled = never_called(summary);
    add_gap(gaps, "Never judged", unjudged);
    add_gap(gaps, "Never called", uncalled);
    FOR_FIELDS(version, jdk, json_object_get(summary, "jdks")) {
        g_autofree char *label = g_strdup_printf("Skipped on %s", version);
        add_gap(gaps, label, json_object_get(jdk, "skipped"));
    }
    add_gap(gaps, "Known bugs that did not fire", json_object_get(summary, "stale"));
    return gaps;
}

bool wording_judged_anything(const json_t *summary) {
    json_auto_t *never = never_judged(summary);
    return json_array_size(never) < json_object_size(json_object_get(summary, "invariants"));
}

bool wording_is_proved(const json_t *summary) {
    return wording_judged_anything(summary) &&
           json_array_size(json_object_get(summary, "unproved")) == 0;
}

char *wording_verdict(const json_t *summary) {
    int64_t fresh = (int64_t)wording_new_findings(summary);
    int64_t known = (int64_t)json_array_size(json_object_get(summary, "findings")) - fresh;
    if (fresh > 0) {
        return g_strdup_printf("%s, %s known", wording_counted(fresh, "new finding").text,
                               wording_count(known).text);
    }
    bool is_unproved = json_array_size(json_object_get(summary, "unproved")) > 0;
    if (known > 0) {
        return g_strdup_printf("%s, %s", is_unproved ? "No verdict" : "Nothing new",
                               wording_counted(known, "known finding").text);
    }
    return g_strdup(!wording_judged_anything(summary) ? "Nothing was judged, so nothing is proved"
                    : is_unproved                     ? "No verdict"
                                                      : "No findings");
}
