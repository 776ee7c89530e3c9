// Brings pause points into the JVMs of a user's test. It takes no JVMTI environment, as even that
// changes how the VM treats virtual threads, and it prints nothing.
#include "agents/amplify/protocol.h"
#include "agents/pause/pause.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define JTREG_PASSES_AGENT_ON "-e:JAVA_TOOL_OPTIONS"

static const char *const jdk_tools[] = {
    "jar",   "jarsigner", "javac", "javadoc", "javap", "jcmd",   "jdeps",   "jhsdb", "jimage",
    "jinfo", "jlink",     "jmap",  "jmod",    "jps",   "jstack", "keytool", NULL,
};

static const char *const helper_classes[] = {
    "com.sun.tools.javac.Main",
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

static bool is_helper_jvm(void) {
    size_t count = 0;
    char **words = read_arguments(&count);
    if (words == NULL) {
        return false;
    }
    bool is_helper = count > 0 && is_among(basename(words[0]), jdk_tools);
    for (size_t i = 1; i < count && !is_helper; i++) {
        is_helper = is_among(words[i], helper_classes);
        if (starts_jtreg(words, i)) {
            restart_jtreg(words, count, i + 1);
            is_helper = true;
        }
    }
    free_words(words);
    return is_helper;
}

static bool say(int driver, const char *text) {
    return send(driver, text, strlen(text) + 1, MSG_NOSIGNAL) > 0;
}

static void arm(int folder, int driver, const void *in_libjvm) {
    struct sockaddr_un address = amplify_socket_address(folder);
    Dl_info libjvm;
    char name[NAME_MAX + 1] = "";
    if (folder < 0 || driver < 0 || dladdr(in_libjvm, &libjvm) == 0 ||
        connect(driver, (struct sockaddr *)&address, sizeof address) != 0 ||
        !say(driver, libjvm.dli_fname) || recv(driver, name, NAME_MAX, 0) <= 0) {
        return;
    }
    int file = openat(folder, name, O_RDWR | O_CLOEXEC);
    pause_table *table = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    const char *obstacle = "the JVM could not map the pause table";
    if (table != MAP_FAILED) {
        pause_init(table, in_libjvm);
        obstacle = pause_arm();
    }
    say(driver, obstacle == NULL ? "" : obstacle);
}

// It never fails: without a driver, the JVM runs as it would have.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *) {
    static bool loaded; // a test may hand its JVM's options to a child that inherits them too
    if (options != NULL && !loaded && !is_helper_jvm()) {
        loaded = true;
        int folder = open(options, O_PATH | O_CLOEXEC);
        int driver = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
        arm(folder, driver, (const void *)(*vm)->GetEnv);
        close(driver);
        close(folder);
    }
    return JNI_OK;
}
