/* Allocation that sets the message on failure; vectors and arenas. */
#include "base/memory.h"

#include "base/room.h"

#include <stdalign.h>
#include <string.h>

enum { FIRST_CAPACITY = 8, ARENA_BLOCK = 4096 };
/* From this size on, malloc() takes fresh pages, which it is granted even if there are none. */
enum { LARGE_BLOCK = 32 << 20 };

struct hpfi_arena_block {
    struct hpfi_arena_block *older;
    alignas(max_align_t) char data[];
};

static void *noting_failure(void *memory, size_t count, size_t size)
{
    if (!memory)
        hpfi_message_set("out of memory for %.0f bytes", (double)count * (double)size);
    return memory;
}

static bool lacks_room(size_t count, size_t size)
{
    size_t bytes = 0;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes < LARGE_BLOCK ||
        hpfi_room_claim(bytes))
        return false;
    (void)hpfi_room_failure(bytes);
    return true;
}

void *hpfi_calloc(size_t count, size_t size)
{
    if (lacks_room(count, size))
        return NULL;
    return noting_failure(count && size ? calloc(count, size) : calloc(1, 1), count, size);
}

void *hpfi_buffer_alloc(size_t bytes)
{
    void *memory = NULL;

    if (lacks_room(bytes, 1))
        return NULL;
    const int failed = posix_memalign(&memory, HPFI_CACHE_LINE, bytes ? bytes : 1);
    return noting_failure(failed ? NULL : memory, bytes, 1);
}

hpf_status hpfi_vector_append(hpfi_vector *vector, const void *items, size_t count, size_t size)
{
    if (count == 0)
        return HPF_SUCCESS;
    if (count > vector->capacity - vector->count) {
        const size_t capacity = 2 * vector->count + count + FIRST_CAPACITY;
        void *grown = noting_failure(reallocarray(vector->items, capacity, size), capacity, size);
        if (!grown)
            return HPF_ERR_NOMEM;
        vector->items = grown;
        vector->capacity = capacity;
    }
    memcpy((char *)vector->items + vector->count * size, items, count * size);
    vector->count += count;
    return HPF_SUCCESS;
}

void hpfi_vector_trim(hpfi_vector *vector, size_t size)
{
    void *trimmed = vector->count ? reallocarray(vector->items, vector->count, size) : NULL;

    if (trimmed)
        *vector = (hpfi_vector){trimmed, vector->count, vector->count};
}

void hpfi_vector_free(hpfi_vector *vector)
{
    free(vector->items);
    *vector = (hpfi_vector){0};
}

void *hpfi_arena_copy(hpfi_arena *arena, const void *data, size_t bytes)
{
    const size_t unit = alignof(max_align_t), rounded = (bytes + unit - 1) / unit * unit;

    if (!arena->newest || rounded > arena->room - arena->used) {
        const size_t room = rounded > ARENA_BLOCK ? rounded : ARENA_BLOCK;
        struct hpfi_arena_block *block = noting_failure(malloc(sizeof *block + room), room, 1);
        if (!block)
            return NULL;
        block->older = arena->newest;
        *arena = (hpfi_arena){block, 0, room, arena->bytes + room};
    }
    char *memory = arena->newest->data + arena->used;
    arena->used += rounded;
    return data ? memcpy(memory, data, bytes) : memset(memory, 0, bytes);
}

void hpfi_arena_free(hpfi_arena *arena)
{
    while (arena->newest) {
        struct hpfi_arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    *arena = (hpfi_arena){0};
}
