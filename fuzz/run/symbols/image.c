#include "fuzz/run/symbols/image.h"

#include "fuzz/run/cpu/cpu.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

// Another build's offsets would put traps in the middle of instructions.
static bool belongs_to(Dwfl_Module *module, int file, GElf_Word link_crc) {
    const unsigned char *wanted_id = NULL;
    GElf_Addr unused = 0;
    int id_size = dwfl_module_build_id(module, &wanted_id, &unused);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    bool belongs = false;
    if (id_size > 0) {
        const void *id = NULL;
        belongs = dwelf_elf_gnu_build_id(elf, &id) == id_size &&
                  memcmp(id, wanted_id, (size_t)id_size) == 0;
    } else {
        size_t size = 0;
        const char *bytes = elf_rawfile(elf, &size);
        belongs = bytes != NULL && crc32_z(0, (const Bytef *)bytes, size) == link_crc;
    }
    elf_end(elf);
    return belongs;
}

static char *path_by_build_id(Dwfl_Module *module) {
    const unsigned char *id = NULL;
    GElf_Addr unused = 0;
    int size = dwfl_module_build_id(module, &id, &unused);
    GString *path = g_string_new("/usr/lib/debug/.build-id/");
    for (int i = 0; i < size; i++) {
        g_string_append_printf(path, i == 0 ? "%02x/" : "%02x", id[i]);
    }
    return g_string_free(g_string_append(path, ".debug"), false);
}

// libdw's own search ends by asking the servers in DEBUGINFOD_URLS.
int image_find_debug_file(Dwfl_Module *module, void **, const char *, Dwarf_Addr, const char *path,
                          const char *link, GElf_Word link_crc, char **found_path) {
    if (path == NULL) {
        return -1;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    const char *name = link != NULL ? link : "libjvm.debuginfo";
    char *places[] = {
        path_by_build_id(module),
        g_build_filename(folder, name, NULL),
        g_build_filename(folder, ".debug", name, NULL),
        g_build_filename("/usr/lib/debug", folder, name, NULL),
    };
    int found = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        int file = found < 0 ? open(places[i], O_RDONLY | O_CLOEXEC) : -1;
        if (file >= 0 && belongs_to(module, file, link_crc)) {
            found = file;
            *found_path = strdup(places[i]);
        } else if (file >= 0) {
            close(file);
        }
        g_free(places[i]);
    }
    return found;
}

static bool find_code(image *library, Elf *elf) {
    size_t file_size = library->file == NULL ? 0 : g_mapped_file_get_length(library->file);
    const uint8_t *file =
        file_size == 0 ? NULL : (const uint8_t *)g_mapped_file_get_contents(library->file);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment) != NULL; i++) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
            if (segment.p_offset > file_size || segment.p_memsz > file_size - segment.p_offset) {
                return false;
            }
            library->code = file + segment.p_offset;
            library->code_offset = segment.p_vaddr;
            library->code_size = segment.p_memsz;
            return true;
        }
    }
    return false;
}

static void read_entries(image *library, Dwfl_Module *module, GElf_Addr bias) {
    int count = dwfl_module_getsymtab(module);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);
        if (name != NULL && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
            symbol.st_shndx != SHN_UNDEF &&
            address - bias - library->code_offset < library->code_size &&
            strstr(name, ".cold") == NULL) {
            image_entry entry = {name, (uint32_t)(address - bias)};
            g_array_append_val(library->entries, entry);
        }
    }
}

char *image_open(image *library, const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = image_find_debug_file};
    *library = (image){.session = dwfl_begin(&callbacks),
                       .file = g_mapped_file_new(path, false, NULL),
                       .entries = g_array_new(false, false, sizeof(image_entry))};
    Dwfl_Module *module = dwfl_report_elf(library->session, path, path, -1, 0, true);
    dwfl_report_end(library->session, NULL, NULL);
    GElf_Addr bias = 0;
    Elf *elf = module == NULL ? NULL : dwfl_module_getelf(module, &bias);
    GElf_Ehdr header;
    if (elf == NULL || gelf_getehdr(elf, &header) == NULL) {
        return g_strdup_printf("%s cannot be read: %s", path, dwfl_errmsg(-1));
    }
    if (header.e_machine != CPU_ELF_MACHINE) {
        return g_strdup_printf("%s is not built for " CPU_NAME, path);
    }
    if (!find_code(library, elf)) {
        return g_strdup_printf("%s is cut short or holds no code", path);
    }
    library->module = module;
    library->bias = bias;
    read_entries(library, module, bias);
    return NULL;
}

static Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header) {
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    Elf_Scn *section = NULL;
    while ((section = elf_nextscn(elf, section)) != NULL &&
           (gelf_getshdr(section, header) == NULL ||
            g_strcmp0(elf_strptr(elf, names, header->sh_name), name) != 0)) {
    }
    return section;
}

// The stubs are in the order of their relocations. In .plt, one for the loader comes first.
void image_add_imports(image *library) {
    enum {
        STUB_SIZE = 16
    };
    Elf *elf = dwfl_module_getelf(library->module, &(GElf_Addr){0});
    GElf_Shdr stubs = {};
    GElf_Shdr relocations;
    GElf_Shdr symbols = {};
    bool are_apart = section_named(elf, ".plt.sec", &stubs) != NULL;
    Elf_Data *relocation_data = elf_getdata(section_named(elf, ".rela.plt", &relocations), NULL);
    Elf_Data *symbol_data = elf_getdata(section_named(elf, ".dynsym", &symbols), NULL);
    if (relocation_data == NULL || symbol_data == NULL ||
        (!are_apart && section_named(elf, ".plt", &stubs) == NULL)) {
        return;
    }
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(relocation_data, i, &relocation) != NULL; i++) {
        uint64_t into_stubs = ((uint64_t)i * STUB_SIZE) + (are_apart ? 0 : CPU_PLT_HEADER_SIZE);
        const char *name =
            gelf_getsym(symbol_data, (int)GELF_R_SYM(relocation.r_info), &symbol) == NULL
                ? NULL
                : elf_strptr(elf, symbols.sh_link, symbol.st_name);
        if (name != NULL && *name != '\0' && symbol.st_shndx == SHN_UNDEF &&
            into_stubs < stubs.sh_size &&
            stubs.sh_addr + into_stubs - library->code_offset < library->code_size) {
            image_entry entry = {name, (uint32_t)(stubs.sh_addr + into_stubs)};
            g_array_append_val(library->entries, entry);
        }
    }
}

const char *image_source_of(const image *library, uint32_t offset, int *line) {
    Dwarf_Addr address = library->bias + offset;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_module_addrdie(library->module, address, &bias);
    Dwarf_Die *scopes = NULL;
    int count = unit == NULL ? 0 : dwarf_getscopes(unit, address - bias, &scopes);
    // The first instruction may be that of a function that was inlined.
    Dwarf_Die *nested = NULL;
    count = count <= 0 ? 0 : dwarf_getscopes_die(scopes, &nested);
    const char *file = NULL;
    for (int i = 0; i < count && file == NULL; i++) {
        if (dwarf_tag(&nested[i]) == DW_TAG_subprogram && dwarf_decl_line(&nested[i], line) == 0) {
            file = dwarf_decl_file(&nested[i]);
        }
    }
    free(scopes);
    free(nested);
    return file;
}

void image_release_code(const image *library) {
    madvise(g_mapped_file_get_contents(library->file), g_mapped_file_get_length(library->file),
            MADV_DONTNEED);
}

void image_close(image *library) {
    g_clear_pointer(&library->file, g_mapped_file_unref);
    g_array_unref(library->entries);
    dwfl_end(library->session);
}
