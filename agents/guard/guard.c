// Makes a use of memory that an agent under test has freed crash at once, where it would otherwise
// damage the heap unseen. Each of the agent's blocks has pages of its own, which free() takes away.
// It is preloaded, since any library may free what the agent has allocated.
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

enum {
    SLOTS = 8192, // each may take two of the kernel's 65,530 mappings
    SLOT_SIZE = 64 * 1024,
};

static const char *agents; // their paths, each between two line breaks
static char *slots;
static _Atomic size_t sizes[SLOTS]; // plus one; 0 is a free slot
static atomic_uint next_slot;

static void *reserve(void *where, size_t size) {
    return mmap(where, size, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (where == NULL ? 0 : MAP_FIXED), -1,
                0);
}

[[gnu::constructor]] static void prepare(void) {
    agents = getenv("JVMTI_FUZZ_GUARDED");
    void *reserved = agents == NULL ? MAP_FAILED : reserve(NULL, (size_t)SLOTS * SLOT_SIZE);
    slots = reserved == MAP_FAILED ? NULL : reserved;
}

static bool is_agent(void *code) {
    struct dl_find_object library;
    if (slots == NULL || _dl_find_object(code, &library) != 0) {
        return false;
    }
    const char *path = library.dlfo_link_map->l_name;
    const char *listed = *path == '/' ? strstr(agents, path) : NULL;
    return listed != NULL && listed[-1] == '\n' && listed[strlen(path)] == '\n';
}

// Zeroed; NULL where the C library is to serve. Slots are taken in turn, so a freed one rests long.
static void *take_slot(size_t size, void *caller) {
    if (size > SLOT_SIZE || !is_agent(caller)) {
        return NULL;
    }
    unsigned index = next_slot++ % SLOTS;
    if (!atomic_compare_exchange_strong(&sizes[index], &(size_t){0}, size + 1)) {
        return NULL;
    }
    char *block = slots + ((size_t)index * SLOT_SIZE);
    return mprotect(block, size, PROT_READ | PROT_WRITE) == 0 ? block : NULL;
}

static _Atomic size_t *size_of(const void *block) {
    uintptr_t index = ((uintptr_t)block - (uintptr_t)slots) / SLOT_SIZE;
    return slots != NULL && index < SLOTS ? &sizes[index] : NULL;
}

static void *allocate(size_t size, void *caller) {
    void *block = take_slot(size, caller);
    return block != NULL ? block : __libc_malloc(size);
}

void *malloc(size_t size) {
    return allocate(size, __builtin_return_address(0));
}

void *calloc(size_t count, size_t size) {
    void *block = count <= SLOT_SIZE && size <= SLOT_SIZE
                      ? take_slot(count * size, __builtin_return_address(0))
                      : NULL;
    return block != NULL ? block : __libc_calloc(count, size);
}

void free(void *block) {
    _Atomic size_t *size = size_of(block);
    if (size == NULL) {
        __libc_free(block);
        return;
    }
    if (*size == 0 || (uintptr_t)((char *)block - slots) % SLOT_SIZE != 0) {
        abort();
    }
    reserve(block, SLOT_SIZE);
    *size = 0;
}

void *realloc(void *block, size_t size) {
    if (block != NULL && size_of(block) == NULL) {
        return __libc_realloc(block, size);
    }
    void *moved = allocate(size, __builtin_return_address(0));
    if (moved != NULL && block != NULL) {
        size_t old_size = *size_of(block) - 1;
        memcpy(moved, block, old_size < size ? old_size : size);
        free(block);
    }
    return moved;
}

size_t malloc_usable_size(void *block) {
    static typeof(malloc_usable_size) *_Atomic of_libc;
    if (size_of(block) != NULL) {
        return *size_of(block) - 1;
    }
    of_libc = of_libc != NULL
                  ? of_libc
                  : (typeof(malloc_usable_size) *)dlsym(RTLD_NEXT, "malloc_usable_size");
    return of_libc(block);
}

// C++'s new and new[]. Its delete calls free().
void *_Znwm(size_t size) {
    void *block = allocate(size, __builtin_return_address(0));
    if (block == NULL) {
        abort();
    }
    return block;
}

[[gnu::alias("_Znwm")]] void *_Znam(size_t size);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
