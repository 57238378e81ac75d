/* An arena, and the containers that live in it. */
#include "base/containers.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A sanitizer sees an overrun only at the end of a block. */
#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_BYTES = 1 };
#else
enum { BLOCK_BYTES = 1 << 18 };
#endif

typedef struct block {
    struct block *older;
    size_t used, room;
    alignas(max_align_t) char data[];
} block;

static block *newest;

void *allocate(size_t bytes)
{
    bytes = (bytes + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (!newest || bytes > newest->room - newest->used) {
        const size_t room = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        block *fresh = calloc(1, sizeof *fresh + room);
        if (!fresh) {
            fputs("hpfrt-fc: out of memory\n", stderr);
            exit(1);
        }
        fresh->older = newest;
        fresh->room = room;
        newest = fresh;
    }
    newest->used += bytes;
    return newest->data + newest->used - bytes;
}

void release_all(void)
{
    while (newest) {
        block *older = newest->older;
        free(newest);
        newest = older;
    }
}

char *copy_text(const char *characters, size_t length)
{
    return memcpy(allocate(length + 1), characters, length);
}

static void make_room(text *in, size_t more)
{
    if (in->data && in->length + more < in->room)
        return;
    in->room = in->data ? 2 * (in->length + more) : more + 1;
    in->data = memcpy(allocate(in->room), text_of(in), in->length);
}

void text_append(text *to, const char *characters, size_t length)
{
    make_room(to, length);
    memcpy(to->data + to->length, characters, length);
    to->data[to->length += length] = '\0';
}

static void add_formatted(text *to, const char *pattern, va_list arguments)
{
    char brief[256];
    va_list again;

    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(brief, sizeof brief, pattern, arguments);
    if (length < sizeof brief) {
        text_append(to, brief, length);
    } else {
        make_room(to, length);
        to->length += (size_t)vsnprintf(to->data + to->length, length + 1, pattern, again);
    }
    va_end(again);
}

void text_add(text *to, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    add_formatted(to, pattern, arguments);
    va_end(arguments);
}

void text_add_item(text *to, const char *pattern, ...)
{
    va_list arguments;

    if (to->length > 0)
        text_append(to, ", ", 2);
    va_start(arguments, pattern);
    add_formatted(to, pattern, arguments);
    va_end(arguments);
}

char *format(const char *pattern, ...)
{
    text result = {0};
    va_list arguments;

    va_start(arguments, pattern);
    add_formatted(&result, pattern, arguments);
    va_end(arguments);
    return result.data;
}

bool is_among(const char *word, const char *words)
{
    const size_t length = word ? strlen(word) : 0;

    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

uint64_t hash_of(const char *characters)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);

    for (; *characters; characters++)
        hash = (hash ^ (unsigned char)*characters) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

void list_add(list *to, const void *item)
{
    if (to->count == to->room) {
        void **old = to->item;
        to->room = 2 * to->room + 2;
        to->item = allocate((size_t)to->room * sizeof *to->item);
        for (int i = 0; i < to->count; i++)
            to->item[i] = old[i];
    }
    to->item[to->count++] = (void *)item;
}

bool list_has(const list *in, const void *item)
{
    for (int i = 0; i < in->count; i++)
        if (in->item[i] == item)
            return true;
    return false;
}

void list_include(list *in, const void *item)
{
    if (!list_has(in, item))
        list_add(in, item);
}

typedef struct table_entry {
    const char *key;
    void *value;
} table_entry;

static table_entry *slot_of(const table *in, const char *key)
{
    size_t at = hash_of(key) & (in->room - 1);

    while (in->entry[at].key && !same(in->entry[at].key, key))
        at = (at + 1) & (in->room - 1);
    return &in->entry[at];
}

void *table_find(const table *in, const char *key)
{
    return in->count > 0 ? slot_of(in, key)->value : NULL;
}

void table_set(table *in, const char *key, void *value)
{
    if (2 * in->count >= in->room) {
        const table old = *in;
        in->room = old.room ? 2 * old.room : 8;
        in->entry = allocate(in->room * sizeof *in->entry);
        for (size_t i = 0; i < old.room; i++)
            if (old.entry[i].key)
                *slot_of(in, old.entry[i].key) = old.entry[i];
    }
    table_entry *slot = slot_of(in, key);
    in->count += !slot->key;
    *slot = (table_entry){key, value};
}
