#include "fuzz/diagnose/triage/origin.h"

#include "fuzz/base/pattern.h"
#include "fuzz/diagnose/triage/culprit.h"

#include <string.h>

void origin_set(origin *self, origin_fact fact, const char *value) {
    g_free(self->facts[fact]);
    self->facts[fact] = *value == '\0' ? NULL : g_strchomp(g_strdup(value));
}

void origin_forget(origin *self, origin_fact first) {
    for (origin_fact fact = first; fact < ORIGIN_FACTS; fact++) {
        g_clear_pointer(&self->facts[fact], g_free);
    }
}

// jtreg's rerun script has a property a line, quoted if need be; hs_err has them all in one.
static void read_properties(origin *self, const char *text) {
    static const char *const names[ORIGIN_FACTS] = {
#define AS_ROW(id, name) [ORIGIN_##id] = (name),
        ORIGIN_PROPERTIES(AS_ROW)
#undef AS_ROW
    };
    for (origin_fact fact = 0; fact < ORIGIN_FACTS; fact++) {
        const char *start = names[fact] == NULL ? NULL : strstr(text, names[fact]);
        if (start != NULL) {
            start += strlen(names[fact]);
            bool quoted = *start == '\'';
            g_autofree char *value =
                g_strndup(start + quoted, strcspn(start + quoted, quoted ? "'" : " "));
            origin_set(self, fact, value);
        }
    }
}

static void read_version(origin *self, const char *text) {
    // A thread dump of 8u472 names its VM, 25.472-b08.
    PATTERN(version, "^(?:(?:openjdk|java) version \"|Full thread dump [^(]*\\()"
                     "(?:25\\.(\\d+)-b|(\\d[\\w.]*))");
    g_auto(GStrv) found = pattern_groups(&version, text);
    if (found != NULL) {
        g_autofree char *value =
            g_strconcat(*found[1] != '\0' ? "8u" : "", found[1], found[2], NULL);
        origin_set(self, ORIGIN_VERSION, value);
    }
}

static void read_mapping(origin *self, const char *text) {
    PATTERN(libjvm, "^[[:xdigit:]]+-[^/]*(/.*?)(?:/jre)?/lib/(?:\\w+/)?server/libjvm\\.so$");
    g_auto(GStrv) found = pattern_groups(&libjvm, text);
    if (found != NULL) {
        origin_set(self, ORIGIN_JDK, found[1]);
    }
}

void origin_read(origin *self, const char *text) {
    static const struct {
        const char *label;
        origin_fact fact;
    } labelled[] = {
        {"TEST JDK: ", ORIGIN_JDK},
        {"JDK under test: ", ORIGIN_JDK},
        {"$file=", ORIGIN_TEST_FILE},
        {"Memory: ", ORIGIN_MEMORY},
        {"TotalPageFile size ", ORIGIN_MEMORY},
        {"jvm_args: ", ORIGIN_JVM_ARGUMENTS},
        {"java_command: ", ORIGIN_JAVA_COMMAND},
        {"java_class_path (initial): ", ORIGIN_CLASS_PATH},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(labelled); i++) {
        if (*text == *labelled[i].label && g_str_has_prefix(text, labelled[i].label)) {
            origin_set(self, labelled[i].fact, text + strlen(labelled[i].label));
        }
    }
    if (self->names_crashed_test) {
        origin_set(self, ORIGIN_CASE, text);
    }
    self->names_crashed_test = g_str_equal(text, "Crashed tests:");
    if (strstr(text, "-Dtest.") != NULL) {
        read_properties(self, text);
    } else if (*text == 'o' || *text == 'j' || *text == 'F') {
        read_version(self, text);
    } else if (g_ascii_isxdigit(*text) && g_str_has_suffix(text, "/libjvm.so")) {
        read_mapping(self, text);
    }
}

char *origin_test_name(const origin *self) {
    // The tests of vmTestbase are all called TestDescription, in folders that differ.
    PATTERN(name, "(?:^|/)([^/#]+?)(?:/TestDescription)?\\.\\w+(?:#.*)?$");
    PATTERN(in_package, "^(?:[a-z_][\\w]*\\.(?=[^(\\[]*[A-Z]))*([^(\\[]*)");
    const char *test = self->facts[ORIGIN_TEST];
    const char *test_case = self->facts[ORIGIN_CASE];
    return test != NULL        ? pattern_group(&name, test)
           : test_case != NULL ? pattern_group(&in_package, test_case)
                               : NULL;
}

void shell_add_word(GString *command, const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./@%";
    bool is_plain = *word != '\0' && word[strspn(word, plain)] == '\0';
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, "%s%s", command->len > 0 ? " " : "", quoted);
}

static void add_option(GString *command, const char *name, const char *value) {
    if (value != NULL) {
        g_autofree char *option = g_strconcat(name, value, NULL);
        shell_add_word(command, option);
    }
}

static void add_words(GString *command, const char *text) {
    g_auto(GStrv) words = g_strsplit(text != NULL ? text : "", " ", -1);
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0') {
            shell_add_word(command, *word);
        }
    }
}

// The report joins the options with spaces, so only a dash shows where the next begins. Those with
// which an IDE attaches would wait for it, or talk to it.
static void add_jvm_options(GString *command, const char *text) {
    PATTERN(of_ide, "^(?:agentlib:jdwp|Xrunjdwp|javaagent:.*(?:idea_rt|debugger-agent)\\.jar)");
    PATTERN(hooks, " (?:abort|exit|vfprintf)(?= -| ?$| abort| exit| vfprintf)");
    g_autofree char *spaced = g_strconcat(" ", text, NULL);
    g_autofree char *plain = pattern_replace(&hooks, spaced, "");
    g_auto(GStrv) options = g_strsplit(plain, " -", -1);
    for (char **option = options + (*options != NULL); *option != NULL; option++) {
        if (!pattern_matches(&of_ide, *option)) {
            add_option(command, "-", g_strchomp(*option));
        }
    }
}

static char *jtreg_command(char *const *facts) {
    GString *command = g_string_new("jtreg");
    add_option(command, "-jdk:", facts[ORIGIN_JDK]);
    add_option(command, "-nativepath:", facts[ORIGIN_NATIVE_PATH]);
    add_option(command, "-vmoptions:", facts[ORIGIN_VM_OPTIONS]);
    add_option(command, "-javaoptions:", facts[ORIGIN_JAVA_OPTIONS]);
    const char *id = strchr(facts[ORIGIN_TEST], '#');
    if (facts[ORIGIN_TEST_FILE] == NULL) {
        shell_add_word(command, facts[ORIGIN_TEST]);
    } else {
        add_option(command, facts[ORIGIN_TEST_FILE], id != NULL ? id : "");
    }
    return g_string_free(command, false);
}

static char *java_command(char *const *facts) {
    GString *command = g_string_new(NULL);
    bool has_home = facts[ORIGIN_JDK] != NULL;
    add_option(command, has_home ? facts[ORIGIN_JDK] : "", has_home ? "/bin/java" : "java");
    add_jvm_options(command, facts[ORIGIN_JVM_ARGUMENTS]);
    const char *rest = facts[ORIGIN_JAVA_COMMAND];
    const char *class_path = facts[ORIGIN_CLASS_PATH];
    if (class_path != NULL && g_str_has_suffix(class_path, ".jar") &&
        g_str_has_prefix(rest, class_path)) {
        shell_add_word(command, "-jar");
        shell_add_word(command, class_path);
        rest += strlen(class_path);
    } else if (class_path != NULL && *class_path != '<') {
        shell_add_word(command, "-cp");
        shell_add_word(command, class_path);
    }
    add_words(command, rest);
    return g_string_free(command, false);
}

void origin_apply(const origin *self, failure *found) {
    char *const *facts = self->facts;
    found->test = g_strdup(facts[facts[ORIGIN_TEST] != NULL ? ORIGIN_TEST : ORIGIN_CASE]);
    culprit_weigh_memory(found, facts[ORIGIN_MEMORY]);
    found->involves_agent |=
        facts[ORIGIN_JVM_ARGUMENTS] != NULL && strstr(facts[ORIGIN_JVM_ARGUMENTS], "agent") != NULL;
    found->jdk = g_strdup(facts[ORIGIN_JDK]);
    if (found->version == NULL) {
        found->version = g_strdup(facts[ORIGIN_VERSION]);
    }
    // A folder that names only the release would pass for its first update.
    PATTERN(in_folder, "(?i)j(?:dk|re|ava)[-_]?(1\\.\\d\\.0_\\d+|\\d+u\\d+|[1-9]\\d\\.0\\.\\d+)");
    if (found->version == NULL && found->jdk != NULL) {
        found->version = pattern_group(&in_folder, found->jdk);
    }
    if (facts[ORIGIN_TEST] != NULL) {
        found->command = jtreg_command(facts);
    } else if (facts[ORIGIN_JAVA_COMMAND] != NULL && *facts[ORIGIN_JAVA_COMMAND] != '<') {
        found->command = java_command(facts);
    }
}
