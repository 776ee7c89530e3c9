#include "fuzz/judge/crash/signature.h"

#include "fuzz/base/pattern.h"
#include "fuzz/run/symbols/names.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

enum {
    LONGEST_NAME = 64,
    LONGEST_WORDS = 56,
    LONGEST_MANGLED = 200
};

char *signature_function(const char *symbol) {
    // A short mangled name can stand for a vast one, and this one comes from a log.
    g_autofree char *word = g_strndup(symbol, MIN(strcspn(symbol, " +"), LONGEST_MANGLED));
    g_autofree char *demangled = g_str_has_prefix(word, "_Z") ? names_of_symbol(word) : NULL;
    PATTERN(noise, "\\(anonymous namespace\\)::|(?<=::operator)\\W.*| \\[clone.*|\\s*\\+ ?0x.*");
    g_autofree char *plain = pattern_replace(&noise, demangled != NULL ? demangled : symbol, "");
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
    g_string_append(g_string_append_c(signature, '/'),
                    g_strcanon(part, NAME_CHARACTERS ":~.-", '_'));
}

void signature_add_words(GString *signature, const char *message) {
    PATTERN(varying, "(?<![\\w)])/\\S+|"                       // a path
                     "@[[:xdigit:]]+\\b|"                      // an identity hash
                     "\\b(?=[a-fA-F]*\\d)[[:xdigit:]]{4,}\\b|" // bare hexadecimal
                     "\\b\\d\\w*|\\d+\\b");
    g_autofree char *steady = pattern_replace(&varying, message, " ");
    size_t start = signature->len;
    char *rest = g_strcanon(steady, NAME_CHARACTERS, ' ');
    for (const char *word; (word = strtok_r(NULL, " ", &rest)) != NULL;) {
        // HotSpot changed its spelling of the null pointer in 21.
        bool is_null = g_str_equal(word, "NULL") || g_str_equal(word, "nullptr") ||
                       g_str_equal(word, "__null");
        g_string_append_c(signature, signature->len == start ? '/' : '-');
        g_string_append(signature, is_null ? "null" : word);
    }
    g_string_truncate(signature, start + 1 + LONGEST_WORDS);
}

bool signature_is_walker(const char *function) {
    PATTERN(
        walkers,
        "^(?:frame::|\\w*[vV][fF]rame\\w*::|JavaFrameAnchor::|RegisterMap::|StackValue\\w*::|"
        "\\w*OopMap(?:Cache|ForCache)\\w*::|(?:Generate|Interpreter)OopMap::|(?:Const)?Method::|"
        "InstanceKlass::mask_for|SignatureIterator::|(?:CompiledMethod|nmethod)::scope_desc)");
    return pattern_matches(&walkers, function);
}
