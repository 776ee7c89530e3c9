#include "fuzz/base/files.h"

#include <ftw.h>
#include <stdio.h>

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path) {
    enum {
        OPEN_FOLDERS = 16
    };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
