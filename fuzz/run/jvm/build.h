// What tells one build of a JDK from another.
#pragma once

#include "fuzz/base/error.h"

#include <jansson.h>

typedef struct {
    char *version; // the whole string: 21.0.10+7-LTS
    char *vendor;
    char *kind;   // release, fastdebug, slowdebug or optimized
    char *libjvm; // its path
    char *digest; // read it with build_digest
} jdk_build;

// Asks the launcher at `java`, without starting a VM.
bool build_read(jdk_build *self, const char *java, GError **error);
void build_clear(jdk_build *self);

// The CRC-32 of libjvm.so, in hexadecimal. The first call reads the file; any thread may make it.
const char *build_digest(jdk_build *self);

// {version, vendor, kind, libjvm_crc32}
json_t *build_describe(jdk_build *self);
