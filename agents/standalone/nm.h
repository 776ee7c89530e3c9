// The functions of a libjvm.so, as `nm` lists them.
#pragma once

#include <stdint.h>

typedef struct {
    const char *name; // qualified, without parameters
    uint32_t offset;
    uint32_t size;
} nm_function;

void nm_each(const char *libjvm, void (*take)(void *context, nm_function function), void *context);
