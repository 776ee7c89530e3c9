#include "tools/bench/plant.h"

#include "fuzz/run/symbols/decoder.h"
#include "fuzz/run/symbols/image.h"
#include "fuzz/run/symbols/symbols.h"

enum {
    PAGE = 4096,
    JUMP_SIZE = 5,
    LONGEST_INSTRUCTION = 15,
    LONGEST_STUB = 64,
};

static const uint8_t return_zero[] = {0x31, 0xC0, 0xC3}; // xor eax, eax; ret

// Stubs go into the padding between the code's end and that of its last page.
typedef struct {
    uint8_t *next;
    const uint8_t *end;
} padding;

static void emit(uint8_t **at, const void *bytes, size_t size) {
    memcpy(*at, bytes, size);
    *at += size;
}

static void emit_jump(uint8_t **at, const uint8_t *target) {
    int32_t distance = (int32_t)(target - (*at + JUMP_SIZE));
    emit(at, "\xE9", 1);
    emit(at, &distance, sizeof distance);
}

// Copies whole instructions until a jump fits in their place. Returns the first that stays.
static const uint8_t *move_instructions(uint8_t **at, const uint8_t *entry) {
    decoder *reader = decoder_new();
    const uint8_t *next = entry;
    while (next != NULL && next < entry + JUMP_SIZE) {
        pause_site instruction = {0};
        decoder_describe(reader, next, LONGEST_INSTRUCTION, true, &instruction);
        uint8_t *copy = *at;
        emit(at, next, instruction.length);
        if (instruction.relative_at != 0) {
            int32_t distance = 0;
            memcpy(&distance, copy + instruction.relative_at, sizeof distance);
            distance += (int32_t)(next - copy);
            memcpy(copy + instruction.relative_at, &distance, sizeof distance);
        }
        next = instruction.length == 0 ? NULL : next + instruction.length;
    }
    decoder_free(reader);
    return next;
}

static bool divert(uint8_t *entry, padding *room, unsigned one_in) {
    if (room->end - room->next < LONGEST_STUB) {
        return false;
    }
    const uint8_t *stub = room->next;
    uint32_t threshold = UINT32_MAX / one_in;
    emit(&room->next, "\x50\x0F\xC7\xF0\x3D", 5); // push rax; rdrand eax; cmp eax, threshold
    emit(&room->next, &threshold, sizeof threshold);
    emit(&room->next, (uint8_t[]){0x58, 0x73, sizeof return_zero}, 3); // pop rax; jae past it
    emit(&room->next, return_zero, sizeof return_zero);
    const uint8_t *rest = move_instructions(&room->next, entry);
    if (rest != NULL) {
        emit_jump(&room->next, rest);
        emit_jump(&entry, stub);
    }
    return rest != NULL;
}

static GBytes *patched(const image *library, const GArray *sites, unsigned one_in) {
    const uint8_t *original = (const uint8_t *)g_mapped_file_get_contents(library->file);
    size_t size = g_mapped_file_get_length(library->file);
    g_autofree uint8_t *file = g_memdup2(original, size);
    size_t start = (size_t)(library->code - original);
    size_t end = start + library->code_size;
    padding room = {file + end, file + MIN(size, (end + PAGE - 1) / PAGE * PAGE)};
    for (guint i = 0; i < sites->len; i++) {
        uint8_t *entry =
            file + start + (g_array_index(sites, pause_site, i).offset - library->code_offset);
        if (one_in == 1) {
            emit(&entry, return_zero, sizeof return_zero);
        } else if (!divert(entry, &room, one_in)) {
            return NULL;
        }
    }
    return g_bytes_new_take(g_steal_pointer(&file), size);
}

GBytes *plant_fault(const char *libjvm_path, const char *function, unsigned one_in) {
    g_autoptr(vm_symbols) symbols = symbols_open(libjvm_path);
    const vm_function *found = symbols_find(symbols, function);
    image library;
    g_autofree char *obstacle = image_open(&library, libjvm_path);
    GBytes *result =
        found == NULL || obstacle != NULL ? NULL : patched(&library, found->sites, one_in);
    image_close(&library);
    return result;
}
