#include "fuzz/triage/signature.h"

#include "fuzz/triage/pattern.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

enum {
    LONGEST_NAME = 64,
    LONGEST_WORDS = 56
};

// Reads the "4name" at `*cursor` of a mangled symbol.
static char *take_identifier(const char **cursor) {
    char *start = NULL;
    guint64 length = g_ascii_strtoull(*cursor, &start, 10);
    *cursor = start + strnlen(start, MIN(length, G_MAXINT));
    return g_strndup(start, (size_t)(*cursor - start));
}

// Skips one item of the Itanium mangling that is not an identifier, and tracks the nesting.
static const char *skip_mangled(const char *cursor, int *depth) {
    if (*cursor == 'L' && g_ascii_islower(cursor[1])) { // a literal, such as Lm548964E
        cursor += strcspn(cursor, "E");
        return cursor + (*cursor != '\0');
    }
    if (*cursor == 'S' || *cursor == 'T') { // a back reference, such as S1_
        size_t length = strspn(cursor + 1, G_CSET_DIGITS G_CSET_A_2_Z);
        return cursor + (cursor[1 + length] == '_' ? length + 2 : 1);
    }
    *depth += strchr("INXJF", *cursor) != NULL || (*cursor == 'L' && *depth > 0);
    *depth -= *cursor == 'E';
    return cursor + 1;
}

// Only the qualified name is wanted, which spares the command a dependency on libstdc++.
static char *demangle_name(const char *symbol) {
    GString *name = g_string_new(NULL);
    g_autofree char *last = g_strdup("");
    const char *cursor = symbol + strlen("_Z");
    bool nested = *cursor == 'N';
    cursor += nested;
    for (int depth = 0; *cursor != '\0' && depth >= 0 && (nested || name->len == 0);) {
        bool is_structor = depth == 0 && strchr("CD", *cursor) && g_ascii_isdigit(cursor[1]);
        if (is_structor) {
            g_string_append_printf(name, "::%s%s", *cursor == 'D' ? "~" : "", last);
            break;
        }
        if (!g_ascii_isdigit(*cursor)) {
            cursor = skip_mangled(cursor, &depth);
            continue;
        }
        g_autofree char *identifier = take_identifier(&cursor);
        if (depth == 0 && !g_str_has_prefix(identifier, "_GLOBAL__N")) {
            g_string_append_printf(name, "%s%s", name->len > 0 ? "::" : "", identifier);
            g_free(last);
            last = g_steal_pointer(&identifier);
        }
    }
    return g_string_free(name, false);
}

char *signature_function(const char *symbol) {
    if (g_str_has_prefix(symbol, "_Z")) {
        return demangle_name(symbol);
    }
    PATTERN(noise, "\\(anonymous namespace\\)::|(?<=::operator)\\W.*| \\[clone.*|\\s*\\+ ?0x.*");
    g_autofree char *plain = pattern_replace(&noise, symbol, "");
    GString *name = g_string_new(NULL);
    int depth = 0;
    for (const char *c = g_strstrip(plain); *c != '\0'; c++) {
        depth += *c == '<';
        if (depth > 0) {
            depth -= *c == '>';
        } else if (strchr(NAME_CHARACTERS ":~", *c) != NULL) {
            g_string_append_c(name, *c);
        } else if (strchr(" *&", *c) != NULL && c[1] != '(') {
            g_string_truncate(name, 0); // that was the return type
        } else {
            break;
        }
    }
    return g_string_free(name, false);
}

bool signature_is_helper(const char *function) {
    PATTERN(helpers,
            "^(?:VMError::|report_|crash_handler|JVM_handle_|signalHandler|javaSignalHandler|"
            "PosixSignals::|os::(?:abort|die|Linux::chained_handler)|vm_(?:abort|exit_out_of)|"
            "AccessInternal::|Raw\\w*Access|(?:Heap|Native|Array)?Access::|\\w*BarrierSet::|"
            "(?:Z|X|Shenandoah)Barrier::|CompressedOops::|CompressedKlassPointers::|"
            "oopDesc::|oop::|JNIHandles::(?:resolve|make_local)|(?:Oop|Weak|method)?Handle::|"
            "HandleArea::|Atomic(?:Access)?::|OrderAccess::|Copy::|_Copy_|GrowableArray|"
            "Klass::(?:is_sub|search_secondary)|java_lang_\\w+::is_(?:instance|subclass)$|std::)");
    return pattern_matches(&helpers, function);
}

void signature_add_name(GString *signature, const char *name) {
    g_autofree char *part = g_strndup(name, LONGEST_NAME);
    g_string_append_printf(signature, "/%s", g_strcanon(part, NAME_CHARACTERS ":~.-", '_'));
}

void signature_add_words(GString *signature, const char *message) {
    PATTERN(varying, "(?<![\\w)])/\\S+|"                       // a path
                     "@[[:xdigit:]]+\\b|"                      // an identity hash
                     "\\b(?=[a-fA-F]*\\d)[[:xdigit:]]{4,}\\b|" // bare hexadecimal
                     "\\b\\d\\w*|\\d+\\b");
    g_autofree char *steady = pattern_replace(&varying, message, " ");
    g_auto(GStrv) words = g_strsplit(g_strcanon(steady, NAME_CHARACTERS, ' '), " ", -1);
    size_t start = signature->len;
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0') {
            // HotSpot changed its spelling of the null pointer in 21.
            bool is_null = g_str_equal(*word, "NULL") || g_str_equal(*word, "nullptr") ||
                           g_str_equal(*word, "__null");
            g_string_append_c(signature, signature->len == start ? '/' : '-');
            g_string_append(signature, is_null ? "null" : *word);
        }
    }
    g_string_truncate(signature, start + 1 + LONGEST_WORDS);
}
