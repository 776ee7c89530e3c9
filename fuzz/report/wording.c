#include "fuzz/report/wording.h"

#include "fuzz/findings/change.h"
#include "fuzz/findings/suspect.h"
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
    const char *suspect = field_text(finding, "suspect");
    if (g_str_equal(suspect, SUSPECT_AGENT)) {
        return "the agent under test is at fault";
    }
    if (g_str_equal(suspect, SUSPECT_OPEN)) {
        return "the evidence does not tell the VM's fault from that of your code";
    }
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

phrase wording_date(const char *iso) {
    return strlen(iso) < sizeof "2027-01-04T13:18" ? phrase_of("%s", "")
                                                   : phrase_of("%.10s %.5s UTC", iso, iso + 11);
}

bool wording_fails(const json_t *finding) {
    const json_t *fails = json_object_get(finding, "fails");
    return fails == NULL ? !field_has_text(finding, "known") : json_is_true(fails);
}

const char *wording_standing(const json_t *finding) {
    change_kind change = change_of(finding);
    return change == CHANGE_REGRESSED ? change_name(change)
           : wording_fails(finding)   ? "new"
           : change != CHANGE_NONE    ? change_name(change)
                                      : "known";
}

static phrase percent(const json_t *share) {
    double value = 100 * json_number_value(share);
    return phrase_of("%.*f%%", value == 0 || value >= 10 ? 0 : (int)MIN(1 - floor(log10(value)), 9),
                     value);
}

char *wording_rate(const json_t *finding, const char *side) {
    const json_t *rate = json_object_get(json_object_get(finding, "rates"), side);
    const json_t *interval = json_object_get(rate, "interval");
    return field_integer(rate, "checks") == 0
               ? g_strdup(rate == NULL ? "" : "not replayed")
               : g_strdup_printf("%s of %s, %s (%s to %s)",
                                 wording_count(field_integer(rate, "hits")).text,
                                 wording_count(field_integer(rate, "checks")).text,
                                 percent(json_object_get(rate, "rate")).text,
                                 percent(json_array_get(interval, 0)).text,
                                 percent(json_array_get(interval, 1)).text);
}

char *wording_earlier_run(const json_t *finding) {
    return json_is_true(json_object_get(finding, "earlier_run"))
               ? g_strconcat("from an earlier run, last seen ",
                             wording_date(field_text(finding, "last_seen")).text, NULL)
               : g_strdup("");
}

char *wording_build(const json_t *build) {
    return !field_has_text(build, "version")
               ? g_strdup("")
               : g_strdup_printf("%s, %s, %s, libjvm %s", field_text(build, "version"),
                                 field_text(build, "vendor"), field_text(build, "kind"),
                                 field_text(build, "libjvm_crc32"));
}

char *wording_results(const json_t *counts) {
    GString *text = g_string_new(NULL);
    FOR_FIELDS(code, count, counts) {
        g_string_append_printf(text, "%s%s %s", text->len == 0 ? "" : ", ",
                               wording_count(json_integer_value(count)).text, code);
    }
    return g_string_free(text, false);
}
