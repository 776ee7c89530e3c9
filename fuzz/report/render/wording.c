#include "fuzz/report/render/wording.h"

#include "fuzz/base/rate.h"
#include "fuzz/report/findings/values.h"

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

const char *wording_level(const finding *shown) {

    if (shown->suspect == BLAME_AGENT) {
        return "the agent under test is at fault";
    }
    if (shown->suspect == BLAME_OPEN) {
        return "the evidence does not tell the VM's fault from that of your code";
    }
    return shown->is_specified ? "violates the specification"
                               : "unexpected, though the specification makes no promise here";
}

char *wording_clause(const finding *shown) {
    const char *section = shown->section;
    return *section == '\0' || g_str_equal(section, "none")
               ? g_strdup(shown->clause)
               : g_strdup_printf("%s (JVM TI: %s)", shown->clause, section);
}

const char *wording_clause_label(const finding *shown) {
    return shown->is_specified ? "Clause" : "Rule";
}

char *wording_known_bug(const finding *shown) {
    bool is_described = finding_is_known(shown) && *shown->known_description != '\0';
    return g_strconcat(shown->known, is_described ? ": " : NULL, shown->known_description, NULL);
}

char *wording_context(const finding *shown) {
    GString *text = g_string_new(shown->context);
    g_string_replace(text, ",", ", ", 0);
    return g_string_free(text, false);
}

char *wording_jvm(const finding *shown) {
    GString *text = g_string_new(shown->jdk);
    FOR_EACH(const char, flag, shown->flags) {
        g_string_append_printf(text, "%s %s", flag_index == 0 ? " with" : "", flag);
    }
    return g_string_free(text, false);
}

const char *wording_unconfirmed(const finding *shown) {
    return shown->confirmed == CONFIRMATION_FAILED
               ? "It did not come back in a fresh JVM. It may be rare, or need what its JVM had "
                 "run before."
               : NULL;
}

char *wording_jdks(const finding *shown) {

    bool labels_differ = false;
    FOR_EACH(const build_sightings, build, shown->builds) {
        labels_differ |= !g_str_equal(build->known, shown->known);
    }
    GString *text = g_string_new(shown->builds->len == 0 ? shown->jdk : "");
    FOR_EACH(const build_sightings, build, shown->builds) {
        g_string_append_printf(text, "%s%s", text->len == 0 ? "" : ", ", build->name);
        if (labels_differ) {
            g_string_append_printf(text, " (%s)", *build->known != '\0' ? build->known : "new");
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

char *wording_replay_command(const finding *shown) {
    GString *command = g_string_new("jvmti-fuzz replay");
    append_shell_word(command, shown->seed);
    if (*shown->jdk_home != '\0') {
        g_string_append(command, " --jdk");
        append_shell_word(command, shown->jdk_home);
    }
    FOR_EACH(const char, argument, shown->replay_arguments) {
        append_shell_word(command, argument);
    }
    return g_string_free(command, false);
}

phrase wording_date(const char *iso) {
    return strlen(iso) < sizeof "2027-01-04T13:18" ? phrase_of("%s", "")
                                                   : phrase_of("%.10s %.5s UTC", iso, iso + 11);
}

const char *wording_standing(const finding *shown) {
    change_kind change = shown->change.kind;
    return change == CHANGE_REGRESSED ? change_name(change)
           : finding_fails(shown)     ? "new"
           : change != CHANGE_NONE    ? change_name(change)
                                      : "known";
}

static phrase percent(double share) {
    double value = 100 * share;
    return phrase_of("%.*f%%", value == 0 || value >= 10 ? 0 : (int)MIN(1 - floor(log10(value)), 9),
                     value);
}

char *wording_rate(const finding *shown, build_side side) {
    hit_count count = shown->change.counts[side];
    rate_interval interval = rate_interval_of(count.hits, count.checks);
    return count.checks == 0
               ? g_strdup(shown->change.kind == CHANGE_NONE ? "" : "not replayed")
               : g_strdup_printf("%s of %s, %s (%s to %s)", wording_count((int64_t)count.hits).text,
                                 wording_count((int64_t)count.checks).text,
                                 percent((double)count.hits / (double)count.checks).text,
                                 percent(interval.low).text, percent(interval.high).text);
}

char *wording_earlier_run(const finding *shown) {
    return shown->is_of_earlier_run ? g_strconcat("from an earlier run, last seen ",
                                                  wording_date(shown->last_seen).text, NULL)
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
