/* A hash table with an array of its entries beside it, from which victims are drawn. */
#include "base/lru.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };
/* This part of the entries, the ones used last, is dropped only if nothing else can be. */
enum { PROTECTED_PART = 8 };

/* The terms do not wait for each other, as a chained hash's do: every cached call pays for this. */
uint64_t hpfi_lru_hash(const hpfi_key *key)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < key->count; i++) {
        const uint64_t term =
            hpfi_hash_word(i * UINT64_C(0xd1b54a32d192ed03), (uint64_t)key->words[i]);
        hash += term * (term | 1);
    }
    return hpfi_hash_word(hash, key->count);
}

static hpfi_lru_entry **bucket_of(const hpfi_lru *table, uint64_t hash)
{
    return &table->bucket[hash >> 32 & (table->capacity - 1)];
}

hpfi_lru_entry *hpfi_lru_find(hpfi_lru *table, const hpfi_key *key, uint64_t hash,
                              hpfi_lru_match *match, const void *argument)
{
    hpfi_lru_entry *found = NULL;

    if (table->count == 0)
        return NULL;
    for (hpfi_lru_entry *entry = *bucket_of(table, hash); entry; entry = entry->next_in_bucket)
        if (entry->hash == hash && (!found || entry->used > found->used) &&
            hpfi_key_equals(key, entry->key, entry->key_words) &&
            (!match || match(entry, argument)))
            found = entry;
    if (found)
        found->used = ++table->clock;
    return table->last_found = found;
}

static void link_in_bucket(hpfi_lru *table, hpfi_lru_entry *entry)
{
    entry->next_in_bucket = *bucket_of(table, entry->hash);
    *bucket_of(table, entry->hash) = entry;
}

static hpf_status grow(hpfi_lru *table)
{
    const size_t capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    hpfi_lru_entry **entries = hpfi_calloc(2 * capacity, sizeof(hpfi_lru_entry *));

    if (!entries)
        return HPF_ERR_NOMEM;
    for (size_t i = 0; i < table->count; i++)
        entries[i] = table->entry[i];
    free((void *)table->entry);
    table->entry = entries;
    table->bucket = entries + capacity;
    table->capacity = capacity;
    for (size_t i = 0; i < table->count; i++)
        link_in_bucket(table, entries[i]);
    return HPF_SUCCESS;
}

hpf_status hpfi_lru_add(hpfi_lru *table, hpfi_lru_entry *entry, const hpfi_key *key, uint64_t hash)
{
    if (key->incomplete)
        return HPF_ERR_NOMEM;
    if (table->count == table->capacity)
        HPFI_PASS(grow(table));
    HPFI_PASS(HPFI_ALLOC(entry->key, key->count));
    memcpy(entry->key, key->words, key->count * sizeof *key->words);
    entry->key_words = key->count;
    entry->table = table;
    entry->hash = hash;
    entry->bytes = 0;
    entry->used = table->clock;
    entry->position = table->count;
    table->entry[table->count++] = entry;
    link_in_bucket(table, entry);
    return HPF_SUCCESS;
}

void hpfi_lru_charge(hpfi_lru_entry *entry, size_t bytes)
{
    entry->table->bytes = entry->table->bytes - entry->bytes + bytes;
    entry->bytes = bytes;
    entry->used = ++entry->table->clock;
}

void hpfi_lru_remove(hpfi_lru_entry *entry)
{
    hpfi_lru *table = entry->table;

    if (!table)
        return;
    hpfi_lru_entry **link = bucket_of(table, entry->hash);
    while (*link != entry)
        link = &(*link)->next_in_bucket;
    *link = entry->next_in_bucket;
    table->entry[entry->position] = table->entry[--table->count];
    table->entry[entry->position]->position = entry->position;
    table->bytes -= entry->bytes;
    table->last_found = NULL;
    free(entry->key);
    entry->key = NULL;
    entry->table = NULL;
}

void hpfi_lru_drop(hpfi_lru_entry *entry)
{
    hpfi_lru_remove(entry);
    entry->destroy(entry);
}

/* The first idle entry from a random place on that was not among the `recent` last used. */
static hpfi_lru_entry *draw_victim(hpfi_lru *table, uint64_t recent)
{
    const size_t start = hpfi_hash_word(hpfi_hash_word(0, ++table->draws), 0) % table->count;

    for (size_t i = 0; i < table->count; i++) {
        hpfi_lru_entry *entry = table->entry[(start + i) % table->count];
        if (table->clock - entry->used >= recent && !(entry->is_busy && entry->is_busy(entry)))
            return entry;
    }
    return NULL;
}

void hpfi_lru_trim(hpfi_lru *table, size_t limit)
{
    while (table->bytes > limit) {
        hpfi_lru_entry *victim = draw_victim(table, 1 + table->count / PROTECTED_PART);
        if (!victim)
            victim = draw_victim(table, 1);
        if (!victim)
            return;
        hpfi_lru_drop(victim);
    }
}

void hpfi_lru_clear(hpfi_lru *table)
{
    while (table->count > 0)
        hpfi_lru_drop(table->entry[table->count - 1]);
    free((void *)table->entry);
    *table = (hpfi_lru){0};
}
