// Folders.
#pragma once

// Removes a folder and all below it.
void remove_tree(const char *path);
