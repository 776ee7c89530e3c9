// The code and the function symbols of a shared library on disk.
#pragma once

#include <elfutils/libdwfl.h>
#include <glib.h>

typedef struct {
    const char *symbol; // mangled
    uint32_t offset;
} image_entry;

typedef struct {
    Dwfl *session;
    Dwfl_Module *module;
    GElf_Addr bias; // of its addresses in the session
    GMappedFile *file;
    const uint8_t *code; // the executable segment
    uint64_t code_offset;
    uint64_t code_size;
    GArray *entries; // of image_entry: places that are called, so no .cold parts
} image;

// Returns NULL, or why the library's functions cannot be had; free that. Close it either way.
char *image_open(image *library, const char *path);
void image_close(image *library);

// Appends to `entries` the stubs through which it calls other libraries, under the callees' names.
void image_add_imports(image *library);

// Gives back the memory of the code that has been read. It can be read again.
void image_release_code(const image *library);

// The source file of the function at this offset, or NULL without debug information.
const char *image_source_of(const image *library, uint32_t offset, int *line);

// For Dwfl_Callbacks: finds a separate debug file on this machine, and never asks a server.
int image_find_debug_file(Dwfl_Module *module, void **user_data, const char *module_name,
                          Dwarf_Addr base, const char *path, const char *link, GElf_Word link_crc,
                          char **found_path);
