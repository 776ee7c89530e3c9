// JDK versions, in both of their notations.
#pragma once

// 21.0.10 is {21, 10}; 1.8.0_472 and 8u472 are {8, 472}; 21-internal is {21, 0}.
typedef struct {
    int feature;
    int update;
} jdk_version;

// Reads the version at the start of `text`, ignoring any suffix such as -ea+7.
bool jdk_version_parse(const char *text, jdk_version *version);

int jdk_version_compare(jdk_version left, jdk_version right);

// "21.0.10" or "8u472". Free it.
char *jdk_version_text(jdk_version version);
