#include "agents/standalone/hs_err.h"

#include <stdio.h>
#include <string.h>

const char *hs_err_head(void) {
    static char head[64 * 1024];
    FILE *file = fopen(HS_ERR_FILE, "r");
    head[file == NULL ? 0 : fread(head, 1, sizeof head - 1, file)] = '\0';
    if (file != NULL) {
        fclose(file);
    }
    char *frames = strstr(head, "\nNative frames:");
    char *end = frames == NULL ? NULL : strstr(frames, "\n\n");
    if (end != NULL) {
        end[1] = '\0';
    }
    return head;
}

// "V  [libjvm.so+0x1234]  Name::name()+0x56". A stripped JVM leaves the name out.
static bool names_vm_functions(const char *head) {
    for (const char *line = head; (line = strstr(line, "\nV  [")) != NULL; line++) {
        if (strncmp(line + strcspn(line, "]"), "]  ", 3) == 0) {
            return true;
        }
    }
    return false;
}

// `part` runs to the next slash. Its words count one by one, since it has lost what lay between.
static bool shows_part(const char *head, const char *part) {
    static const char *const spellings[][2] = {
        {"interpreted-code", "\n# j "},
        {"compiled-code", "\n# J "},
        {"stub", "\n# v "},
        {"native-code", "\n# C "},
        {"stack-overflow", "SIG"},
        {"fatal", "Internal Error"},
        {"unknown", ""},
    };
    size_t length = strcspn(part, "/");
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (strlen(spellings[i][0]) == length && strncmp(part, spellings[i][0], length) == 0) {
            return strstr(head, spellings[i][1]) != NULL;
        }
    }
    for (const char *word = part; word < part + length; word += strcspn(word, ":-/*") + 1) {
        size_t size = strcspn(word, ":-/*");
        bool is_null = size == strlen("null") && strncmp(word, "null", size) == 0; // or NULL
        if (!is_null && memmem(head, strlen(head), word, size) == NULL) {
            return false;
        }
    }
    return true;
}

bool hs_err_shows_crash(const char *head, const char *signature) {
    for (const char *slash = signature; (slash = strchr(slash, '/')) != NULL; slash++) {
        bool is_function = slash[1 + strcspn(slash + 1, ":/")] == ':';
        if ((!is_function || names_vm_functions(head)) && !shows_part(head, slash + 1)) {
            return false;
        }
    }
    return true;
}
