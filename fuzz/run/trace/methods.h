// The Java methods that records refer to. The table lasts as long as its JVM, or in a program until
// it is half full.
#pragma once

#include <stdint.h>

enum {
    MAX_METHODS = 4096, // a power of two
    MAX_METHOD_NAME = 64,
    MAX_BYTECODES = 512 * 1024,
};

enum {
    METHOD_SCENARIO = 1 << 0, // of a built-in behaviour, so that we know how it behaves
    METHOD_THROWS = 1 << 1,   // such a method with no return; the others never end by an exception
    METHOD_LAPS = 1 << 2,     // Worker.run
    METHOD_UPCALL = 1 << 3,   // what a callback calls
    METHOD_SUBJECT = 1 << 4,  // holds the breakpoint
    METHOD_NATIVE = 1 << 5,
    METHOD_TAKES_INT = 1 << 6, // slot 0 is an int
    METHOD_HAS_THIS = 1 << 7,
    METHOD_SCHEDULER = 1 << 8, // of VirtualThread, around which HotSpot hides frames and events
    METHOD_COUNTED = 1 << 9,   // of a behaviour whose lap() counts its calls
    METHOD_LOOPS = 1 << 10,    // it may branch backwards
};

typedef struct {
    char name[MAX_METHOD_NAME]; // Class.method; empty until the end of the trial that first met it
    uint16_t traits;
    char returns; // the first letter of the return type's descriptor
    uint32_t code_start;
    uint32_t code_length;
} method_info;

// Entry 0 stands for every method that has no entry.
typedef struct {
    method_info entries[MAX_METHODS];
    _Atomic uint32_t bytecode_count;
    uint8_t bytecodes[MAX_BYTECODES];
} method_table;
