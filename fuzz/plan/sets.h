// A set of operations, behaviours, invariants or of anything else that may outgrow a word.
#pragma once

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
