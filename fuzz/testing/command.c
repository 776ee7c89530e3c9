#include "fuzz/testing/command.h"

#include <stdlib.h>
#include <sys/wait.h>

const char *command_path(void) {
    return realpath(g_getenv("JVMTI_FUZZ"), NULL);
}

char *new_folder(void) {
    return g_mkdtemp(g_build_filename(g_getenv("TEST_TMPDIR"), "XXXXXX", NULL));
}

outcome run_program(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) argv = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));

    outcome result = {0};
    int wait_status = 0;
    g_autofree char *folder = new_folder();
    assert_true(g_spawn_sync(folder, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &result.out,
                             &result.err, &wait_status, NULL));
    result.status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
    result.json = json_loads(result.out, 0, NULL);
    return result;
}

void assert_status(outcome result, int status) {
    if (result.status != status) {
        fprintf(stderr, "%s\n%s\n", result.out, result.err);
        fail_msg("exit status %d, expected %d", result.status, status);
    }
}

const char *jdk_home(const char *version) {
    const char *folder = g_getenv("JVMTI_FUZZ_TEST_JDKS");
    g_autoptr(GDir) jdks = folder == NULL ? NULL : g_dir_open(folder, 0, NULL);
    g_autofree char *line = g_strconcat(version, ".", NULL);
    g_autofree char *newest = NULL;
    for (const char *name; jdks != NULL && (name = g_dir_read_name(jdks)) != NULL;) {
        if ((g_str_equal(name, version) || g_str_has_prefix(name, line)) &&
            (newest == NULL || strverscmp(name, newest) > 0)) {
            g_free(newest);
            newest = g_strdup(name);
        }
    }
    if (newest != NULL) {
        return g_build_filename(folder, newest, NULL);
    }
    if (g_str_equal(version, "25")) {
        return g_canonicalize_filename("../..", realpath(g_getenv("JVMTI_FUZZ_BUILD_JAVA"), NULL));
    }
    print_message("JDK %s is not in JVMTI_FUZZ_TEST_JDKS\n", version);
    skip();
    return NULL;
}

json_t *finding_with(const json_t *summary, const char *field, const char *value) {
    size_t index = 0;
    json_t *finding = NULL;
    json_array_foreach(json_object_get(summary, "findings"), index, finding) {
        if (g_strcmp0(text_of(finding, field), value) == 0) {
            return finding;
        }
    }
    return NULL;
}

const char *text_of(const json_t *object, const char *field) {
    return json_string_value(value_at(object, field));
}

char *new_file(const char *name, const char *text) {
    g_autofree char *folder = new_folder();
    char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

char *project_file(const char *name) {
    return g_canonicalize_filename(name, NULL);
}

char *fault_option(const char *fault) {
    return g_strdup_printf("'--jvm-arg=-agentpath:%s=%s'",
                           project_file("agents/shim/libfault_shim.so"), fault);
}

char *new_corpus(const char *plan) {
    g_autofree char *file = new_file("a.plan", plan);
    return g_path_get_dirname(file);
}

char *shipped_corpus(const char *name) {
    return new_corpus(run_program("cat %s", project_file(name)).out);
}

char *jdk_with_launcher(const char *script) {
    char *home = new_folder();
    assert_status(run_program("install -D %s %s/bin/java", new_file("java", script), home), 0);
    return home;
}

char *jdk_with_fault(const char *version, const char *fault) {
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\nexec %s/bin/java -agentpath:%s=%s \"$@\"\n", jdk_home(version),
                        project_file("agents/shim/libfault_shim.so"), fault);
    return jdk_with_launcher(script);
}

char *jdk_with_own_vm(const char *version, const char *command) {
    g_autofree char *java = g_build_filename(jdk_home(version), "bin/java", NULL);
    g_autofree char *whole = g_canonicalize_filename("../..", realpath(java, NULL));
    char *home = g_build_filename(new_folder(), "jdk", NULL);
    assert_status(
        run_program("bash -ec 'cp -rsL $0 $1; cd $1; cp --remove-destination $0/bin/java bin; "
                    "cp --remove-destination $0/lib/*.so lib; cd lib/server; "
                    "cp --remove-destination $0/lib/server/libjvm.so .; %s' %s %s",
                    command, whole, home),
        0);
    return home;
}

const json_t *value_at(const json_t *value, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, "/", 0);
    for (char **step = steps; *step != NULL; step++) {
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*step, NULL, 10))
                                     : json_object_get(value, *step);
    }
    return value;
}
