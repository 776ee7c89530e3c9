// A set of operations, of invariants, or of anything else that may outgrow a word.
#pragma once

typedef unsigned __int128 wide_set;

enum {
    WIDE_SET_SIZE = 128
};

#define MEMBER(number) ((wide_set)1 << (number))
