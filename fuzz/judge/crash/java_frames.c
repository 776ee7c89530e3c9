#include "fuzz/judge/crash/java_frames.h"

#include "fuzz/base/pattern.h"

#include <string.h>

bool java_is_platform(const char *name) {
    PATTERN(platform,
            "^(?:javax?|jdk|sun|com\\.sun(?!\\.jna)|openj9|com\\.ibm\\.(?:jvm|oti|lang)|kotlin|"
            "scala|junit|nsk\\.share|com\\.intellij\\.(?:rt|junit\\d)|(?:worker\\.)?org\\."
            "(?:junit|testng|opentest4j|hamcrest|assertj|gradle|apache\\.maven))\\.");
    return pattern_matches(&platform, name);
}

char *java_short_name(const char *name) {
    PATTERN(varying, "^(?:[^.]*\\.)*(?=[^.]*\\.)|\\$\\d+|/\\w+");
    return pattern_replace(&varying, name, "");
}

char *java_frame_place(const char *text) {
    PATTERN(frame,
            "^(?:at |- )?(?:[\\w.@-]*+/(?!\\d)){0,2}([\\w$.]++(?:/(?:0x)?\\d\\w*\\.[\\w$]++)?"
            "(?:<\\w+>)?)\\(");
    g_autofree char *name = strchr(text, '(') != NULL ? pattern_group(&frame, text) : NULL;
    if (name == NULL || strchr(name, '.') == NULL) {
        return NULL;
    }
    return java_is_platform(name) ? g_strdup("") : java_short_name(name);
}
