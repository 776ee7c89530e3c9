#include "agents/launcher/launcher.h"

#include "agents/launcher/protocol.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define JTREG_PASSES_AGENT_ON "-e:JAVA_TOOL_OPTIONS"

static const char *const jdk_tools[] = {
    "jar",   "jarsigner", "javac", "javadoc", "javap", "jcmd",   "jdeps",   "jhsdb", "jimage",
    "jinfo", "jlink",     "jmap",  "jmod",    "jps",   "jstack", "keytool", NULL,
};

static const char *const helper_classes[] = {
    "com.sun.javatest.regtest.agent.GetJDKProperties",
    "com.sun.javatest.regtest.agent.GetSystemProperty",
    NULL,
};

static bool is_among(const char *word, const char *const *words) {
    while (*words != NULL && strcmp(word, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static void free_words(char **words) {
    for (size_t i = 0; words[i] != NULL; i++) {
        free(words[i]);
    }
    free((void *)words);
}

// This process's arguments, with room for one more; or NULL.
static char **read_arguments(size_t *count) {
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (file == NULL) {
        return NULL;
    }
    size_t total = 0;
    for (int byte; (byte = getc(file)) != EOF;) {
        total += byte == '\0';
    }
    char **words = (char **)calloc(total + 2, sizeof *words);
    (void)fseek(file, 0, SEEK_SET);
    for (*count = 0; words != NULL && *count < total; ++*count) {
        if (getdelim(&words[*count], &(size_t){0}, '\0', file) < 0) {
            break;
        }
    }
    (void)fclose(file);
    return words;
}

static bool starts_jtreg(char *const *words, size_t index) {
    return strcmp(words[index], "com.sun.javatest.regtest.Main") == 0 ||
           (strcmp(words[index - 1], "-jar") == 0 &&
            strcmp(basename(words[index]), "jtreg.jar") == 0);
}

// jtreg gives its tests a clean environment. Starting it afresh with the option that keeps our
// variable also works where a script or make runs it.
static void restart_jtreg(char **words, size_t count, size_t first_option) {
    if (first_option < count && strcmp(words[first_option], JTREG_PASSES_AGENT_ON) == 0) {
        return;
    }
    memmove((void *)&words[first_option + 1], (void *)&words[first_option],
            (count - first_option) * sizeof *words);
    words[first_option] = strdup(JTREG_PASSES_AGENT_ON);
    execv("/proc/self/exe", words);
}

static bool is_helper_jvm(bool wants_tools) {
    size_t count = 0;
    char **words = read_arguments(&count);
    if (words == NULL) {
        return false;
    }
    bool is_helper = !wants_tools && count > 0 && is_among(basename(words[0]), jdk_tools);
    for (size_t i = 1; i < count && !is_helper; i++) {
        is_helper = is_among(words[i], helper_classes) ||
                    (!wants_tools && strcmp(words[i], "com.sun.tools.javac.Main") == 0);
        if (starts_jtreg(words, i)) {
            restart_jtreg(words, count, i + 1);
            is_helper = true;
        }
    }
    free_words(words);
    return is_helper;
}

bool launcher_say(int driver, const char *text) {
    return send(driver, text, strlen(text) + 1, MSG_NOSIGNAL) > 0;
}

int launcher_connect(int folder, const void *in_libjvm, bool wants_tools) {
    static bool loaded; // a test may hand its JVM's options to a child that inherits them too
    if (loaded || folder < 0 || is_helper_jvm(wants_tools)) {
        return -1;
    }
    loaded = true;
    int driver = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = launcher_socket_address(folder);
    Dl_info libjvm;
    if (driver >= 0 && (dladdr(in_libjvm, &libjvm) == 0 ||
                        connect(driver, (struct sockaddr *)&address, sizeof address) != 0 ||
                        !launcher_say(driver, libjvm.dli_fname))) {
        close(driver);
        return -1;
    }
    return driver;
}
