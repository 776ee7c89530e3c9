#include "fuzz/run/jvm/build.h"

#include "fuzz/run/jvm/environment.h"

#include <zlib.h>

// The pattern's first group in the text, or NULL. Free it.
static char *group_in(const char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *vendor_of(const char *answer, const char *libjvm) {
    g_autofree char *path = g_canonicalize_filename(
        g_strrstr(libjvm, "/jre/lib/") != NULL ? "../../../../../release" : "../../../release",
        libjvm);
    g_autofree char *release = NULL;
    g_file_get_contents(path, &release, NULL, NULL);
    g_autofree char *all = g_strconcat(release == NULL ? "" : release, "\n", answer, NULL);
    // Before JDK 9 there is no IMPLEMENTOR, and a vendor names itself in the version line.
    g_autofree char *vendor =
        group_in(all, "(?|^IMPLEMENTOR=\"(?!N/A\")(.+)\"| JRE \\((\\D[^)]*)\\) \\(\\d)");
    return g_utf8_make_valid(vendor == NULL ? "unknown vendor" : vendor, -1);
}

// -Xinternalversion answers before the VM starts, in a fraction of the time of -version.
bool build_read(jdk_build *self, const char *java, GError **error) {
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    char *argv[] = {(char *)java, "-Xinternalversion", NULL};
    g_auto(GStrv) environment = g_environ_setenv(environment_without_java_options(g_get_environ()),
                                                 "_JAVA_LAUNCHER_DEBUG", "1", true);
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, NULL,
                      error)) {
        return false;
    }
    self->version = group_in(out, " JRE (?:\\([^)]*\\) )?\\((\\d[ -(*-~]*)\\)");
    self->libjvm = group_in(out, "^JVM path is (/.*)");
    if (self->version == NULL || self->libjvm == NULL) {
        g_autofree char *last = group_in(out, "(.*)\\s*\\z");
        return fail_usage(error,
                          "'%s' is not a working HotSpot JVM; give --jdk another. For "
                          "-Xinternalversion it said: %.300s%.300s",
                          java, last, g_strchomp(err));
    }
    self->kind = group_in(out, " VM \\((fastdebug|slowdebug|debug|optimized) ");
    self->kind = self->kind == NULL ? g_strdup("release") : self->kind;
    self->vendor = vendor_of(out, self->libjvm);
    return true;
}

void build_clear(jdk_build *self) {
    g_free(self->version);
    g_free(self->vendor);
    g_free(self->kind);
    g_free(self->libjvm);
    g_free(self->digest);
}

// A cryptographic hash would take longer than a run needs for its first finding.
const char *build_digest(jdk_build *self) {
    if (g_once_init_enter(&self->digest)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(self->libjvm, false, NULL);
        g_once_init_leave(
            &self->digest,
            file == NULL ? g_strdup("unreadable")
                         : g_strdup_printf(
                               "%08lx", crc32_z(0, (const Bytef *)g_mapped_file_get_contents(file),
                                                g_mapped_file_get_length(file))));
    }
    return self->digest;
}

json_t *build_describe(jdk_build *self) {
    return json_pack("{s:s,s:s,s:s,s:s}", "version", self->version, "vendor", self->vendor, "kind",
                     self->kind, "libjvm_crc32", build_digest(self));
}
