// A set of operations, behaviours, invariants or of anything else that may outgrow a word.
#pragma once

// Nearly every file includes this one. Clang only reads the code, for the linters.
#if !defined(__clang__) && __GNUC__ < 16
#error "jvmti-fuzz needs GCC 16 or later; name one in CC"
#endif

typedef unsigned __int128 wide_set;

enum {
    WIDE_SET_SIZE = 128
};

#define MEMBER(number) ((wide_set)1 << (number))

static inline unsigned set_size(wide_set set) {
    return (unsigned)(__builtin_popcountll((unsigned long long)set) +
                      __builtin_popcountll((unsigned long long)(set >> 64)));
}

// The set is not empty.
static inline unsigned first_member(wide_set set) {
    return set_size((set & -set) - 1);
}
