#include "fuzz/run/jvm/agents.h"

#include <string.h>

char *agents_path(const char *agent) {
    return g_strndup(agent, strcspn(agent, "="));
}

bool agents_is_jar(const char *agent) {
    g_autofree char *path = agents_path(agent);
    return g_str_has_suffix(path, ".jar");
}

char *agents_flag(const char *agent) {
    return g_strconcat(agents_is_jar(agent) ? "-javaagent:"
                       : *agent == '/'      ? "-agentpath:"
                                            : "-agentlib:",
                       agent, NULL);
}

const char *agents_file(const char *agent) {
    g_autofree char *path = agents_path(agent);
    g_autofree char *name =
        *path == '/' ? g_path_get_basename(path) : g_strconcat("lib", path, ".so", NULL);
    return g_intern_string(name);
}

bool agents_have_file(char *const *agents, const char *file) {
    bool has = false;
    for (; agents != NULL && *agents != NULL; agents++) {
        has |= g_strcmp0(agents_file(*agents), file) == 0;
    }
    return has;
}

void agents_announce(char *const *agents, channel *shared) {
    for (; agents != NULL && *agents != NULL; agents++) {
        user_agent *each = &shared->agents[shared->agent_count++];
        g_autofree char *path = agents_path(*agents);
        const char *rest = *agents + strlen(path);
        bool is_jar = agents_is_jar(*agents);
        g_strlcpy(each->library, is_jar ? "instrument" : path, sizeof each->library);
        g_strlcpy(each->options, is_jar ? *agents : rest + (*rest == '='), sizeof each->options);
    }
}
